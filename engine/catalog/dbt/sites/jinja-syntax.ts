import { memoizeSome } from '@/engine/base/collections';

export const ASKS_WAREHOUSE =
  /\b(run_query|statement|get_column_values|get_single_value|get_query_results_as_dict)\s*\(/;
const TOKEN = /'(?:[^'\\]|\\[\s\S])*'|"(?:[^"\\]|\\[\s\S])*"|(?:\w+\.)?\w+\s*\(|\w+|\S/g;
const MACRO_TAG = /\{%[-+]?\s*(?:end)?(?:macro|test|materialization)\b[\s\S]*?%\}/g;

export interface JinjaCall {
  /** As it is written, from its name to its closing bracket. */
  text: string;
  namespace: string | undefined;
  name: string;
  args: string[];
}

/** A macro as a template. Its opening tag becomes one that only holds its default values. */
export const bodyOf = memoizeSome((macro) =>
  macro.replace(MACRO_TAG, (tag) => tag.replace(/\w+\s*\w*/, (words) => `do${words.replace(/\w/g, '')}`)),
);

/** Every call in Jinja code, outer ones first. */
export function callsIn(code: string): JinjaCall[] {
  const calls: [start: number, JinjaCall][] = [];
  const open: RegExpExecArray[] = [];
  for (const token of code.matchAll(TOKEN)) {
    if (/^[^'"]*\($/.test(token[0])) open.push(token);
    const opening = token[0] === ')' ? open.pop() : undefined;
    const [name, namespace] = opening?.[0].match(/\w+/g)?.reverse() ?? [];
    if (!opening || !name) continue;
    const args = splitOutsideBrackets(code.slice(opening.index + opening[0].length, token.index), ',');
    calls.push([opening.index, { text: code.slice(opening.index, token.index + 1), namespace, name, args }]);
  }
  return calls.sort(([a], [b]) => a - b).map(([, call]) => call);
}

/** What a call passes for each parameter, by position or by name. */
export function argumentsOf(
  { args }: JinjaCall,
  parameters: readonly string[],
): Map<string | undefined, string> {
  return new Map(
    args.map((arg, at) => {
      const [, name, value] = /^(\w+)\s*=(?!=)(.*)$/s.exec(arg) ?? [];
      return value === undefined ? [parameters[at], arg] : [name, value];
    }),
  );
}

export function splitOutsideBrackets(code: string, mark: string): string[] {
  const pieces: string[] = [];
  let [depth, from] = [0, 0];
  for (const { 0: token, index } of code.matchAll(TOKEN)) {
    if (/^[^'"]*[([{]$/.test(token)) depth++;
    else if (/^[)\]}]$/.test(token)) depth--;
    else if (token === mark && depth === 0) {
      pieces.push(code.slice(from, index));
      from = index + 1;
    }
  }
  return [...pieces, code.slice(from)].map((piece) => piece.trim()).filter(Boolean);
}
