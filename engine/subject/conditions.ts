import { memoize } from '@/engine/base/collections';
import { listOf } from '@/engine/base/prose';
import { mention } from '@/engine/catalog/asset-summary';
import { walk } from '@/engine/catalog/graph/walk';
import type { Asset, Column } from '@/engine/catalog/types';
import { counterpartOf, likelyPartsOf, otherPartsOf } from './composite-keys';
import type { SubjectContext } from './context';
import type { Route } from './routes';
import { columnNameOf, type SqlTable, sqlTableOf } from './sql-table';
import { reconcile, type Step } from './steps';
import { acceptsDelete, storageOf } from './storage';

/** A column of a table, compared with the parameter or with the values in their rows of a bridge. */
export interface Match extends Pair {
  route: Route;
  bridge: Condition | null;
  /** The other parts of a composite key. */
  parts: readonly Pair[];
}

export interface Pair {
  column: Operand;
  value: Operand;
}

export interface Operand {
  column: Column;
  /** Quoted. Null for the parameter. */
  name: string | null;
  steps: readonly Step[];
}

/** Which rows of a table are theirs. */
export interface Condition {
  table: SqlTable;
  match: Match;
  /** Finds the rows that the first misses: a guest's order by its email, or an old address by its key. */
  fallback: Match | null;
}

/** The grammars in which a DELETE takes `(a, b) IN (SELECT …)`. */
const COMPARES_ROWS = new Set(['postgresql', 'duckdb', 'redshift', 'snowflake', 'mysql']);

/** Returns a function that gives the condition for a table with rows of theirs, or why there can be none. */
export function createConditionFinder(
  context: SubjectContext,
  routes: readonly Route[],
): (asset: Asset) => Condition | string {
  const { catalog, derivations } = context;

  /** A table and its whole copies, nearest first. A filtered one would miss records, or hide that one is shared. */
  const mirrorsOf = memoize((home: Asset): Asset[] => {
    const copiesOf = (source: Asset): Asset[] =>
      catalog
        .readersOf(source)
        .flatMap((reader) => (reader.kind === 'job' ? catalog.readersOf(reader) : reader))
        .filter(
          (reader) =>
            (catalog.sqlFacts.get(reader) ?? []).every(({ rowSteps }) => rowSteps.length === 0) &&
            catalog.sourcesOf(reader).filter(({ kind }) => kind !== 'job').length <= 1,
        );
    return [...walk([home], copiesOf).keys()];
  });
  const personBridges = new Set(
    routes.flatMap(({ home, key }) => (home && key.level !== 'record' ? mirrorsOf(home.asset) : [])),
  );

  const partsOf = memoize((route: Route): Column[] => otherPartsOf(context, route));

  function pairOf(part: Column, { asset, dialect }: SqlTable, bridge: Asset): Pair | null {
    const [column, value] = [asset, bridge].map((side): Operand | null => {
      const found = counterpartOf(context, part, side);
      const name = found && columnNameOf(found, dialect);
      return found && name ? { column: found, name, steps: derivations.of(found).steps } : null;
    });
    if (!column || !value) return null;
    const steps = reconcile(column.steps, value.steps);
    return steps && { column: { ...column, steps: steps[0] }, value: { ...value, steps: steps[1] } };
  }

  function matchBy(route: Route, table: SqlTable, column: Column): Match | string {
    const { key, home } = route;
    const name = columnNameOf(column, table.dialect);
    if (name === null) return `${column.name} is nested, or cannot be named safely in a statement.`;
    const others = partsOf(route);
    const partial = (why: string): string =>
      `That is a key only together with ${listOf(others.map((part) => part.name))}, ${why}`;
    if (others.length > 0 && !home)
      return partial(
        'so one value may be several people. Start from an email address, or match the whole key yourself.',
      );
    const against = (value: Column, bridge: Condition | null): Match | string => {
      const [own, other] = reconcile(key.stepsOf(column), key.stepsOf(value)) ?? [];
      const isWritable = ({ grammar }: Step): boolean => !grammar || grammar === table.dialect.grammar;
      if (!own || !other || ![...own, ...other].every(isWritable))
        return `${column.name} is made from ${value.name} in a way that cannot be repeated here.`;
      const comparesRows = COMPARES_ROWS.has(table.dialect.grammar);
      const parts = [...others, ...(comparesRows ? likelyPartsOf(context, route) : [])].flatMap(
        (part) => (bridge && pairOf(part, table, bridge.table.asset)) ?? [],
      );
      if (parts.length < others.length) return partial('and the whole key cannot be matched here.');
      if (parts.length > 0 && !comparesRows)
        return partial('and Lineament cannot write that comparison for this database.');
      return {
        route,
        bridge,
        parts,
        column: { column, name, steps: own },
        value: { column: value, name: bridge && columnNameOf(value, table.dialect), steps: other },
      };
    };
    if (!home) return against(key.origin, null);

    const { roots } = derivations.of(home);
    for (const mirror of mirrorsOf(home.asset)) {
      // A view could be emptied by an earlier statement.
      if (mirror === table.asset || !acceptsDelete(storageOf(catalog, mirror))) continue;
      const value = key.holders
        .get(mirror)
        ?.find(
          (one) =>
            derivations.of(one).roots.every((root) => roots.includes(root)) &&
            columnNameOf(one, table.dialect),
        );
      const bridge = value && conditionOf(mirror);
      if (!value || typeof bridge !== 'object' || bridge.table.database !== table.database) continue;
      if (routes.indexOf(bridge.match.route) < routes.indexOf(route)) return against(value, bridge);
    }
    return `${column.name} holds the ${home.name} of ${mention(home.asset)}, and no table in ${table.database} says which are theirs. Look those up there first.`;
  }

  const known = new Map<Asset, Condition | string>();
  function conditionOf(asset: Asset): Condition | string {
    const hit = known.get(asset);
    if (hit !== undefined) return hit;
    known.set(asset, 'It could be reached only through itself.');
    const condition = findCondition(asset);
    known.set(asset, condition);
    return condition;
  }

  function findCondition(asset: Asset): Condition | string {
    const table = sqlTableOf(asset);
    if (typeof table === 'string') return table;
    let match: Match | undefined;
    let obstacle: string | undefined;
    for (const route of routes) {
      const column = route.verdicts.get(asset)?.owner;
      if (!column || (match && !complements(route, column, match))) continue;
      const found = matchBy(route, table, column);
      // Without the key, a typed address would miss rows of theirs and could take somebody else's.
      const isNeeded = match && partsOf(route).length > 0 && isTypedIn(match.route, match.column.column);
      if (typeof found === 'string' && isNeeded) return found;
      if (typeof found === 'string') obstacle ??= found;
      else if (match)
        return found.route.key.level === 'person' && isTypedIn(match.route, match.column.column)
          ? { table, match: found, fallback: match }
          : { table, match, fallback: found };
      else match = found;
    }
    return match ? { table, match, fallback: null } : (obstacle ?? 'No key leads to it.');
  }

  function complements(route: Route, column: Column, { route: first }: Match): boolean {
    const { level } = route.key;
    if (personBridges.has(column.asset) || level === 'record' || level === first.key.level) return false;
    return level === 'person' || isTypedIn(route, column);
  }

  /** An address that was copied along with their key is theirs. One that was typed in may be on somebody else's order. */
  function isTypedIn({ key }: Route, column: Column): boolean {
    const own = derivations.of(key.origin).roots;
    return derivations.of(column).roots.some((root) => !own.includes(root));
  }

  return conditionOf;
}

/** The tables that a condition reads besides its own. */
export function bridgesOf({ match, fallback }: Condition): Asset[] {
  return [match.bridge, fallback?.bridge].flatMap((bridge) =>
    bridge ? [bridge.table.asset, ...bridgesOf(bridge)] : [],
  );
}
