import type { ColumnList } from '@/engine/catalog/dbt/column-lists/column-list';
import { walk } from '@/engine/catalog/graph/walk';
import { assetOf, isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog, Column, Edge } from '@/engine/catalog/types';
import { columnsIn, type Term } from '@/engine/sql/term';
import type { Effect } from '../review';
import { firstHit, type Hit, startAt, startOf, UNUSED } from './hit';
import { type ListedSql, type ListedUse, listedSqlOf } from './listed-sql';

// dbt compiles a model anew on each run. Where its Jinja asks the warehouse for a table's columns, the compiled
// SQL names a column only for as long as the table has it.

type Outcome = [Effect | null, string];

const jinjaOf = ({ line }: ColumnList): string => `The Jinja at line ${line} of its code`;

/** What becomes of a reader that takes a lost column from such a list. Null where it names the column itself. */
export function listedHitsAlong(catalog: Catalog, hit: Hit, edge: Edge): Hit[] | null {
  const sql = listedSqlOf(catalog, assetOf(edge.to));
  const use = sql?.useOf(edge.from);
  if (!sql || !use) return null;
  const outcome = outcomeOf(catalog, hit, edge, sql, use);
  return outcome ? [{ ...firstHit(hit, edge.to, ...outcome, edge), isListed: true }] : [];
}

/** The columns that lists make of this one, and that go quietly with it. */
export function listedCopiesOf(catalog: Catalog, column: Column): Column[] {
  return catalog
    .edgesOutOf(column)
    .flatMap((edge) => listedHitsAlong(catalog, startAt(column), edge) ?? [])
    .flatMap(({ at, effect }) => (effect === null && isColumn(at) ? at : []));
}

/** What its lists do to a reader as a whole, beyond the edges of the lost column. */
export function listedHitsOn(catalog: Catalog, hit: Hit, reader: Asset, how: 'dropped' | 'renamed'): Hit[] {
  const column = hit.at as Column;
  const sql = listedSqlOf(catalog, reader);
  const [use, seeking] = [sql?.useOf(column), sql?.listSeeking(column)];
  const reach = (effect: Effect, reason: string): Hit[] => [
    { ...firstHit(hit, reader, effect, reason), isListed: true },
  ];
  const name = `${column.asset.name}.${column.name}`;
  if (seeking)
    return reach(
      'unconfirmed',
      `${jinjaOf(seeking)} looks for ${name} among the columns, and will no longer find it.`,
    );
  if (!sql || use?.fate !== 'left-out') return [];
  if (how === 'dropped' && sql.shape.comparesWholeRows)
    return reach(
      'silent-break',
      `${jinjaOf(use.list)} lists ${name} into a DISTINCT, so other rows now count as equal.`,
    );
  return sql.shape.countsPositions(use.spans)
    ? reach(
        'unconfirmed',
        `${jinjaOf(use.list)} lists ${name}, and it groups or orders by positions, which shift.`,
      )
    : [];
}

/** A list takes a new column in, as a star does. */
export function listedHitsOfWider(catalog: Catalog, hit: Hit, reader: Asset): Hit[] {
  const table = assetOf(hit.at);
  const sql = listedSqlOf(catalog, reader);
  const use = table.columns.map((column) => sql?.useOf(column)).find((each) => each?.fate === 'left-out');
  const list =
    use?.list ??
    sql?.lists.find(
      (each) => each.tables && !each.pads && each.others === 'left-out' && sql.asksAbout(each, table),
    );
  if (!sql || !list) return [];
  const opening = `${jinjaOf(list)} lists the columns of ${table.name}`;
  if (!use || sql.computesIn(list))
    return [firstHit(hit, reader, 'unconfirmed', `${opening}, and does more with them than select them.`)];
  if (sql.shape.comparesWholeRows)
    return [
      firstHit(hit, reader, 'silent-break', `${opening} into a DISTINCT, so other rows now count as equal.`),
    ];
  if (!sql.shape.hasOwnSetOperation && !sql.shape.countsPositions(use.spans))
    return [firstHit(hit, reader, null, '')];
  return [
    firstHit(hit, reader, 'unconfirmed', `${opening}, and its SQL may need them to stay in their places.`),
  ];
}

/** Null where nothing is made of the column. */
function outcomeOf(catalog: Catalog, hit: Hit, edge: Edge, sql: ListedSql, use: ListedUse): Outcome | null {
  const { from: column, to } = edge;
  const [jinja, name] = [jinjaOf(use.list), `${column.asset.name}.${column.name}`];
  const mayGoToo = (other: Column): boolean =>
    walk([other], (step) => catalog.edgesInto(step).map(({ from }) => from)).has(startOf(hit) as Column);
  if (use.fate === 'unknown' || (use.partners.length > 0 && use.partners.every(mayGoToo)))
    return ['unconfirmed', `${jinja} writes ${name}, and may or may not leave it out once it is gone.`];
  if (edge.expression?.startsWith(UNUSED)) return null;
  if (use.fate === 'null')
    return ['silent-break', `${jinja} writes NULL in place of ${name} once it is gone.`];

  const given = sql.namesGivenTo(column, use);
  const [mention] = given.flatMap((alias) => sql.ownMentionsOf(alias));
  if (mention) {
    const reason = `${jinja} will no longer list ${name}, and its own SQL names ${mention.value}.`;
    return [sql.hasNamesake(column, mention) ? 'unconfirmed' : 'hard-break', reason];
  }
  // What it groups or orders by a position is said of the reader as a whole.
  if (!isColumn(to) && sql.shape.countsPositions(use.spans)) return null;
  if (!isColumn(to) || given.length === 0) return runsOn(jinja, name);

  // What else feeds the same output stays, unless it is listed only for this column's sake.
  const others = catalog
    .edgesInto(to)
    .map(({ from }) => from)
    .filter(
      (other) => other !== column && (other.asset === column.asset || !sql.copiesName(column.asset, other)),
    );
  const branches = branchesOf(catalog, to);
  if (
    branches.length > 1 &&
    (others.length > 0 || branches.some((branch) => columnsIn(branch).length === 0))
  ) {
    const isSure = use.spans.length === 1 && !others.some(mayGoToo) && !sql.shape.unitesByName;
    return [
      isSure ? 'hard-break' : 'unconfirmed',
      `${jinja} lists ${name} into a UNION, whose other branch keeps its column.`,
    ];
  }
  return others.length === 0 ? [null, ''] : runsOn(jinja, name);
}

function runsOn(jinja: string, name: string): Outcome {
  return ['silent-break', `${jinja} lists ${name}, and it will run on without it.`];
}

function branchesOf(catalog: Catalog, output: Column): readonly Term[] {
  const [facts] = catalog.sqlFacts.get(output.asset) ?? [];
  const term = facts?.outputs.find(({ column }) => column === output)?.term;
  return term?.kind === 'call' && term.name === 'union' ? term.args : [];
}
