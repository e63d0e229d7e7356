import {
  type Document,
  isMap,
  isScalar,
  isSeq,
  type Node,
  type Pair,
  parseDocument,
  type Scalar,
  stringify,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { fitLines, insertion, lineStartAt, type Splice } from '@/engine/sql/splice';
import type { Span } from '@/engine/sql/syntax';

// Splices, since printing a document again would restyle the lines that did not change.

export const parseProperties = (text: string): Document => parseDocument(text, { uniqueKeys: false });

export function textOf(node: unknown): string | undefined {
  return isScalar(node) && node.value !== null ? String(node.value) : undefined;
}

export function childOf(map: unknown, key: string): unknown {
  return isMap(map) ? map.get(key, true) : undefined;
}

export function mapsIn(list: unknown): YAMLMap[] {
  return isSeq(list) ? list.items.filter((item) => isMap(item)) : [];
}

export function spanOf(node: unknown): Span {
  const [start, end] = (node as Node | null)?.range ?? [0, 0];
  return [start, end];
}

/** Gives a scalar another value, in the quotes that it had. */
export function replaceScalar(scalar: Scalar, value: string, isInFlow: boolean): Splice {
  const span = spanOf(scalar);
  if (scalar.type === 'QUOTE_SINGLE') return { span, text: `'${value.replaceAll("'", "''")}'` };
  return { span, text: scalar.type === 'PLAIN' ? spell(value, isInFlow) : JSON.stringify(value) };
}

/** Null where `rewrite` gives up or changes nothing. A block keeps its lines as they are laid out. */
export function rewriteScalar(
  text: string,
  scalar: Scalar,
  rewrite: (value: string) => string | null,
  isInFlow = true,
): Splice | null {
  const [start, end] = spanOf(scalar);
  const body: Span | undefined = scalar.type?.startsWith('BLOCK')
    ? [text.indexOf('\n', start) + 1, start + text.slice(start, end).trimEnd().length]
    : undefined;
  const before = body ? text.slice(...body) : (textOf(scalar) ?? '');
  const after = rewrite(before);
  if (after === null || after === before) return null;
  return body ? { span: body, text: after } : replaceScalar(scalar, after, isInFlow);
}

export function spell(value: string, isInFlow: boolean): string {
  // dbt reads YAML 1.1, in which `on` and `no` are booleans.
  const isPlain = stringify(value, { version: '1.1', lineWidth: 0 }) === `${value}\n`;
  return isPlain && !(isInFlow && /[,[\]{}]/.test(value)) ? value : JSON.stringify(value);
}

/** Takes an item out of a list, or a pair out of a map. */
export function removeMember(text: string, parent: YAMLSeq | YAMLMap, index: number): Splice {
  const spans = parent.items.map((item): Span => {
    const { key, value } = item as Pair;
    return isSeq(parent) ? spanOf(item) : [spanOf(key)[0], spanOf(value ?? key)[1]];
  });
  const [previous, [start, end] = [0, 0], next] = [spans[index - 1], spans[index], spans[index + 1]];
  const lineStart = lineStartAt(text, start);
  // The first key of a list's item shares its line with the dash.
  if (next && (parent.flow || (isMap(parent) && text.slice(lineStart, start).trim() !== '')))
    return { span: [start, next[0]], text: '' };
  if (parent.flow) return { span: [previous?.[1] ?? start, end], text: '' };
  return {
    span: [isSeq(parent) ? text.lastIndexOf('-', start - 1) : start, endOfContent(text, start, end)],
    text: '',
  };
}

/** A block's range runs on over blank lines and the comments that head what follows. */
function endOfContent(text: string, start: number, end: number): number {
  const lines = text.slice(start, end).split('\n');
  const last = lines.findLastIndex((line) => !/^\s*(#|$)/.test(line));
  return (
    start +
    lines
      .slice(0, last + 1)
      .join('\n')
      .trimEnd().length
  );
}

/** Adds `a: { b: value }` under the path, from the deepest map that is already there. The value is spelled already. Null if one is in the way. */
export function addUnder(
  text: string,
  map: YAMLMap,
  [key = '', ...rest]: string[],
  value: string,
): Splice | null {
  const child = childOf(map, key) ?? childOf(map, `+${key}`);
  if (child !== undefined) return isMap(child) && rest.length > 0 ? addUnder(text, child, rest, value) : null;
  const nested = rest.reduceRight((inner, name) => `{ ${spell(name, true)}: ${inner} }`, value);
  const pair = `${spell(key, true)}: ${nested}`;
  const [first, second] = map.items.map((item) => spanOf(item.key)[0]);
  if (first === undefined) return { span: spanOf(map), text: `{ ${pair} }` };
  if (map.flow) return insertion(second ?? first, `${pair}, `);
  if (second !== undefined) return insertion(second, fitLines(`${pair}\n`, text, second));
  const indent = ' '.repeat(first - lineStartAt(text, first));
  const end =
    text.slice(endOfContent(text, ...spanOf(map))).search(/\r?\n|$/) + endOfContent(text, ...spanOf(map));
  return insertion(end, fitLines(`\n${indent}${pair}`, text, 0));
}
