import {
  commaList,
  compose,
  cut,
  findTop,
  inside,
  oneOf,
  SqlSyntaxError,
  sections,
  type Tokens,
} from '@/engine/sql/parse/token-lists';
import {
  crossJoin,
  type From,
  type Item,
  type Join,
  type Statement,
  select,
  star,
  type Target,
} from '../syntax';
import { is } from '../tokens';
import { type Context, columnsListedIn, opaque, write } from './context';
import { columnIn, readAssignments } from './read-assignments';
import { cutReturning, readReturning } from './read-returning';
import { afterVerb } from './read-update';

/** Each action becomes a select over the source joined to the target. */
export function readMerge(whole: Tokens, context: Context): Statement[] {
  const { reader } = context;
  const [tokens, returning] = cutReturning(cut(whole, oneOf('option'))[0], context);
  // Redshift's short form replaces each row with the source's.
  const [start, short] = cut(
    afterVerb(tokens, context, 'with', 'schema', 'evolution', 'into'),
    (token) => is(token, 'remove') && token === tokens.at(-2),
  );
  const body = short.length > 0 ? compose`${start} when matched then insert row` : start;
  reader.skip(short);
  const [head = [], ...clauses] = sections(
    body,
    (token, at) => is(token, 'when') && is(body[at + 1], 'matched', 'not'),
  );
  const [named, using] = cut(head, oneOf('using'));
  const [target] = reader.tables(withHintsLast(named)).map(({ from }) => from);
  const joins = reader.tables(compose`${cut(using.slice(1), oneOf('on', 'using'))[0]}`);
  const [source] = joins.map(({ from }) => from);
  if (!source || clauses.length === 0) throw new SqlSyntaxError('USING and WHEN were expected', whole[0]);
  if (target?.kind !== 'table') return opaque('a MERGE into a subquery');
  const [, matching] = reader.tables(compose`a join b ${cut(using.slice(1), oneOf('on', 'using'))[1]}`);
  const joined = (near: From, far: From, side: Join['side']): Join[] => [
    crossJoin(near),
    { ...crossJoin(far), ...matching, from: far, side },
  ];

  const writes = clauses.flatMap((clause) => {
    const [when, then] = cut(clause, oneOf('then'));
    const [kind, condition] = cut(when, oneOf('and'));
    // Oracle puts conditions after the action.
    const [action = [], ...filters] = sections(
      then.slice(1),
      (token, at) => at > 0 && is(token, 'where', 'delete'),
    );
    const where = reader.expressions(condition.slice(1), ...filters.map((filter) => filter.slice(1)));
    reader.skip(kind);
    // A row that has no match has only its own side's columns.
    const rows = !is(kind[1], 'not')
      ? joined(source, target, 'inner')
      : is(kind.at(-1), 'source')
        ? joined(target, source, 'semi')
        : joined(source, target, 'semi');
    const { items, ...more } = readAction(action, source, target, context);
    return write(target.name, more.mode, select({ items, joins: rows, where }), more);
  });
  return [
    ...writes,
    ...readReturning(returning, target, { joins: joined(source, target, 'inner') }, context),
  ];
}

/** `t WITH (HOLDLOCK) AS a`, which a FROM clause has the other way round. */
function withHintsLast(tokens: Tokens): Tokens {
  const [name, rest] = cut(tokens, oneOf('with'));
  const length = rest.length > 0 ? inside(rest, 1).length + 3 : 0;
  return [...name, ...rest.slice(length), ...rest.slice(0, length)];
}

function readAction(
  action: Tokens,
  source: From,
  target: From & { kind: 'table' },
  context: Context,
): { items: Item[] } & Pick<Target, 'mode' | 'columns'> {
  const { reader } = context;
  const rest = action.slice(is(action[1], 'set') ? 2 : 1);
  const qualifier = source.alias ? [source.alias] : source.kind === 'table' ? source.name : [];
  const all: Item[] = [{ expr: star(qualifier) }];
  if (!is(action[0], 'update', 'insert')) {
    reader.skip(action);
    return { items: [], mode: 'by-name', columns: [] };
  }
  if (is(rest[0], '*')) {
    const except = is(rest[2], '(') ? columnsListedIn(inside(rest, 2), context) : [];
    return { items: [{ expr: { ...star(qualifier), except } }], mode: 'by-name', columns: [] };
  }
  if (is(action[0], 'update') && is(action[1], 'set')) {
    const items = readAssignments(rest, context).map((assignment) => ({
      expr: assignment.expr,
      alias: columnIn(assignment, [target.alias, target.name.at(-1)]),
    }));
    return { items, mode: 'by-name', columns: [] };
  }
  const values = findTop(rest, oneOf('values'));
  const columns = is(rest[0], '(') ? columnsListedIn(inside(rest, 0), context) : [];
  if (values === rest.length) {
    reader.skip(rest);
    return { items: all, mode: is(rest.at(-1), 'name') ? 'by-name' : 'by-position', columns };
  }
  const items = reader.expressions(...commaList(inside(rest, values + 1))).map((expr) => ({ expr }));
  return { items, mode: items.length > 0 ? 'by-position' : 'by-name', columns };
}
