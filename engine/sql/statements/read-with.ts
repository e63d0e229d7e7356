import {
  commaList,
  compose,
  cut,
  findTop,
  inside,
  nameIn,
  oneOf,
  skipWords,
  type Tokens,
} from '../parse/token-lists';
import type { Statement } from '../syntax';
import { is } from '../tokens';
import { type Context, opaque, write } from './context';
import { isSameName } from './read-assignments';

const WRITES = ['insert', 'update', 'delete', 'merge'];

type Read = (tokens: Tokens, context: Context) => Statement[];

/** A WITH before a write, or one that holds a write. Undefined for a plain query, which the parser reads whole. */
export function readWith(tokens: Tokens, context: Context, readStatement: Read): Statement[] | undefined {
  if (!tokens.some(({ value }) => WRITES.includes(value))) return undefined;
  const start = skipWords(tokens, 1, 'recursive');
  const [head, main] = cut(
    tokens,
    (token, at) =>
      is(token, 'select', 'from', 'values', ...WRITES) || (is(token, '(') && is(tokens[at - 1], ')')),
    start + 1,
  );
  const ctes = commaList(head.slice(start));
  const bodyOf = (cte: Tokens): Tokens => inside(cte, findTop(cte, oneOf('('), findTop(cte, oneOf('as'))));
  const isWrite = (cte: Tokens): boolean => is(bodyOf(cte)[0], ...WRITES);
  const isPlain = !is(main[0], ...WRITES) && findTop(main, oneOf('insert')) === main.length;
  if (isPlain && !ctes.some(isWrite)) return undefined;

  const under = (visible: Tokens[], statements: Statement[]): Statement[] => {
    const kept = visible.filter((cte) => !isWrite(cte));
    if (kept.length === 0) return statements;
    const list = kept.flatMap((cte, at) => compose([at === 0 ? '' : ','], cte));
    const outer = context.reader.query(compose`${head.slice(0, start)} ${list} select 1`);
    if (outer.kind !== 'with') return statements;
    return statements.flatMap((statement) => {
      const { target, query } = statement;
      const isThroughCte =
        target?.name.length === 1 &&
        outer.ctes.some(({ name }) => isSameName(name, target.name[0])) &&
        target.mode === 'by-name';
      const inner = { ...statement, query: { ...outer, body: query } };
      if (!isThroughCte) return inner;
      const isDelete = query.kind === 'select' && query.items.length === 0;
      return [
        { ...inner, target: null, isIdle: true },
        ...(isDelete ? [] : opaque('an UPDATE through a CTE')),
      ];
    });
  };

  // What a write returns is a temporary table for the rest.
  const nested = ctes.flatMap((cte, at) => {
    if (!isWrite(cte)) return [];
    context.reader.skip(cut(cte, oneOf('('))[0]);
    return under(ctes.slice(0, at), readStatement(bodyOf(cte), context)).map((statement) =>
      statement.isIdle
        ? write([nameIn(cte[0])], 'defines', statement.query, { isTemporary: true })
        : statement,
    );
  });
  return [...nested, ...under(ctes, readStatement(main, context))];
}
