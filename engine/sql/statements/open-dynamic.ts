import {
  commaList,
  compose,
  cut,
  inside,
  oneOf,
  skipWords,
  type Tokens,
  tokensInString,
} from '../parse/token-lists';
import { closerOf, is } from '../tokens';

/**
 * What DO, EXECUTE or UNLOAD runs, as a script in which each parameter is a variable.
 * Undefined if the SQL is put together as the script runs.
 */
export function openDynamic(tokens: Tokens, grammar: string): Tokens | undefined {
  if (!is(tokens[0], 'do', 'exec', 'execute', 'unload')) return undefined;
  const at = skipWords(tokens, 1, 'immediate', 'sys', '.', 'sp_executesql', '(', 'n', 'language', 'plpgsql');
  const end = is(tokens[1], '(') ? closerOf(tokens, 1) : at + 1;
  const isWhole = end === at + 1 && (!tokens[end] || is(tokens[end], ')', ',', 'using', 'language'));
  if (tokens[at]?.kind !== 'string' || !isWhole) return undefined;

  let marks = 0;
  const code = tokensInString(tokens[at], grammar);
  const [, using] = cut(tokens, oneOf('using'));
  const numbered = code.flatMap((token) =>
    is(token, '?') && using.length > 0 ? compose([`:${++marks}`]) : token,
  );
  const bindings = is(tokens[end], ',')
    ? namedBindings(commaList(tokens.slice(end)).slice(1), commaList(tokens.slice(end))[0]?.at(-1), grammar)
    : usingBindings(using);
  const set = (name: Tokens, value: Tokens): Tokens => compose`; set ${name} = ${value};`;
  return [
    ...bindings.flatMap(({ name, value }) => set(name, value)),
    ...numbered,
    ...bindings.filter(({ isOutput }) => isOutput).flatMap(({ name, value }) => set(value, name)),
  ];
}

interface Binding {
  name: Tokens;
  value: Tokens;
  isOutput?: boolean;
}

/** `USING a, b AS x`: by position, or by name. */
function usingBindings(using: Tokens): Binding[] {
  const list =
    is(using[1], '(') && closerOf(using, 1) === using.length - 1 ? inside(using, 1) : using.slice(1);
  return commaList(list).map((part, at) => {
    const [value, [, alias]] = cut(part.slice(skipWords(part, 0, 'in', 'out')), oneOf('as'));
    return { name: compose([`$${alias?.text ?? at + 1}`]), value };
  });
}

/** The arguments of `sp_executesql`, which `declared` lists in a string. */
function namedBindings(args: Tokens[], declared: Tokens[number] | undefined, grammar: string): Binding[] {
  const parameters = declared?.kind === 'string' ? commaList(tokensInString(declared, grammar)) : [];
  return args.map((arg, at) => {
    const isOutput = is(arg.at(-1), 'output', 'out');
    const isNamed = is(arg[1], '=');
    return {
      name: (isNamed ? arg : (parameters[at] ?? arg)).slice(0, 1),
      value: arg.slice(isNamed ? 2 : 0, isOutput ? -1 : undefined),
      isOutput,
    };
  });
}
