import { cut, inside, oneOf, type Tokens } from '../parse/token-lists';
import { crossJoin, type From, type Join, type Statement, select } from '../syntax';
import { is, isName } from '../tokens';
import { type Context, columnsListedIn, tableNameAt, write } from './context';
import { selectInto, variablesIn } from './read-variables';

const AFTER_OUTPUT = ['from', 'where', 'select', 'values', 'option', 'default', 'exec', 'execute'];

/** A write without its RETURNING or OUTPUT clause, and that clause. */
export function cutReturning(tokens: Tokens, { reader }: Context): [statement: Tokens, clause: Tokens] {
  const isOutput = (at: number): boolean =>
    reader.dialect.scripts.splitsOnKeywords &&
    is(tokens[at], 'output') &&
    !is(tokens[at - 1], '=', ',', 'as', 'select') &&
    (isName(tokens[at + 1]) || is(tokens[at + 1], '*')) &&
    !is(tokens[at + 1], ...AFTER_OUTPUT, 'and', 'or');
  const [before, rest] = cut(tokens, (token, at) => is(token, 'returning') || isOutput(at));
  const [clause, after] = is(rest[0], 'output') ? cut(rest, oneOf(...AFTER_OUTPUT)) : [rest, []];
  return [[...before, ...after], clause];
}

/** `joins` are the tables of the write, among them the one that is written. */
export function readReturning(
  clause: Tokens,
  written: From,
  rows: { joins: Join[] },
  context: Context,
): Statement[] {
  if (clause.length === 0) return [];
  const { reader } = context;
  const [list, into] = cut(clause.slice(1), oneOf('into'));
  reader.skip(clause.slice(0, 1));
  const versions = ['inserted', 'deleted', 'old', 'new']
    .filter((text) => list.some((token, at) => is(token, text) && is(list[at + 1], '.')))
    .map((text): Join => ({ ...crossJoin({ ...written, alias: { text } }), side: 'semi' }));
  const query = select({ ...rows, items: reader.items(list), joins: [...rows.joins, ...versions] });
  if (into.length === 0) return [{ query, target: null, isIdle: true }];
  if (is(clause[0], 'returning')) return [selectInto(variablesIn(into, context), query, context)];
  const [name, end] = tableNameAt(into, 1, context);
  return [write(name, 'by-position', query, { columns: columnsListedIn(inside(into, end), context) })];
}
