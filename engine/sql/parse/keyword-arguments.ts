import { type Expr, literal } from '../syntax';
import { DATE_PARTS, TYPE_NAMES } from '../words';

const DATE_ARITHMETIC = /^(date|time|timestamp)_?(add|diff)$/;

/** The parser takes some keywords for columns, such as the unit in `dateadd(day, 1, a)`. */
export function withKeywords(name: string, args: Expr[]): Expr[] {
  const [first = '', , third = ''] = args.map(wordOf);
  // BigQuery puts the unit last, so its first argument may be a column called `day`.
  const isUnitFirst = args.length === 3 && DATE_PARTS.has(first) && !DATE_PARTS.has(third);
  const isFirstKeyword =
    (isUnitFirst && DATE_ARITHMETIC.test(name)) || (name.endsWith('convert') && TYPE_NAMES.has(first));
  const at = isFirstKeyword ? 0 : name.startsWith('normalize') ? 1 : -1;
  return args.map((arg, index) => (index === at && wordOf(arg) ? literal(wordOf(arg)) : arg));
}

function wordOf(expr: Expr): string {
  if (expr.kind === 'literal') return expr.text;
  const [name, ...more] = expr.kind === 'reference' ? expr.parts : [];
  return name && !name.isQuoted && more.length === 0 ? name.text.toLowerCase() : '';
}
