import { type Expr, literal } from '../syntax';
import { DATE_FUNCTION, isDateUnit, TYPE_NAMES } from '../words';
import type { Reader } from './ast';

/** The parser takes some keywords for columns, such as the unit in `dateadd(day, 1, a)`. */
export function withKeywords(name: string, args: Expr[], reader: Reader): Expr[] {
  const at = keywordAt(name, args.map(wordOf), reader);
  const [arg] = at === -1 ? [] : args.slice(at);
  const word = arg && wordOf(arg);
  // BigQuery's `week(monday)`.
  const [day] = at !== -1 && arg?.kind === 'call' && arg.name === 'week' ? arg.args.map(wordOf) : [];
  if (!word && !day) return args;
  reader.ignore(word || day);
  return args.with(at, literal(word || `week(${day})`));
}

function keywordAt(name: string, words: string[], { dialect }: Reader): number {
  const [first = '', second = ''] = words;
  if (name.startsWith('normalize')) return 1;
  if (name.endsWith('convert')) {
    const at = dialect.names.convertsValueFirst ? 1 : 0;
    return TYPE_NAMES.has(words[at] ?? '') ? at : -1;
  }
  if (!DATE_FUNCTION.test(name) || words.length < 2) return -1;
  if (dialect.names.unitsGo === 'last')
    return /_trunc|diff|last_day/.test(name) ? (name.endsWith('diff') ? 2 : 1) : -1;
  if (name === 'trunc' || name === 'last_day') return second.length > 2 && isDateUnit(second) ? 1 : -1;
  const takesUnit = words.length === 3 || !/add|diff/.test(name);
  return takesUnit && isDateUnit(first) ? 0 : -1;
}

function wordOf(expr: Expr): string {
  const [name, ...more] = expr.kind === 'reference' ? expr.parts : [];
  return name && !name.isQuoted && more.length === 0 ? name.text.toLowerCase() : '';
}
