import { isPresent, unique } from '@/engine/base/collections';
import { listOf } from '@/engine/base/prose';
import { mention } from '@/engine/catalog/asset-summary';
import { walk } from '@/engine/catalog/graph/walk';
import type { Asset, Column } from '@/engine/catalog/types';
import { counterpartOf, isAlwaysJoinedWith } from './composite-keys';
import type { SubjectContext } from './context';
import type { Ambiguity, Route } from './routes';
import { columnNameOf, type SqlTable, sqlTableOf } from './sql-table';
import { isWritableIn, reconcile, type Step } from './steps';
import { acceptsDelete, STORAGES, storageOf } from './storage';
import { type Formula, formulaOf, type SurrogateKey } from './surrogate-keys';

/** A column of a table, compared with the parameter or with the values in their rows of a bridge. */
export interface Match extends Pair {
  route: Route;
  bridge: Condition | null;
  /** The other parts of a composite key. */
  parts: readonly Pair[];
  /** Quoted. The rows are one person's only if they all agree in these columns. */
  tellers?: readonly string[];
  /** Makes the value from the bridge's row, where no column has it. */
  formula?: Formula;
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

/** A later route has the same key, and reads it from the table that can tell whose it is. */
export const NEEDS_BRIDGE = 'Several people may have the same value.';

const partial = (parts: readonly Column[], why: string): string =>
  `That is a key only together with ${listOf(parts.map(({ name }) => name))}, ${why}`;

/** Returns a function that says how a route finds their rows by one column of a table, or why it cannot. */
export function createMatcher(
  context: SubjectContext,
  routes: readonly Route[],
  conditionOf: (asset: Asset) => Condition | string,
): (route: Route, table: SqlTable, column: Column) => Match | string {
  const { catalog, derivations, mirrorsOf } = context;
  // A view could be emptied by an earlier statement.
  const keepsRows = (asset: Asset): boolean => acceptsDelete(storageOf(catalog, asset));

  /** Their rows of a table, if an earlier route finds them in the same database. */
  function bridgeAt(asset: Asset, route: Route, table: SqlTable): Condition | null {
    const bridge = asset !== table.asset && keepsRows(asset) && conditionOf(asset);
    const isUsable =
      typeof bridge === 'object' &&
      bridge.table.database === table.database &&
      routes.indexOf(bridge.match.route) < routes.indexOf(route);
    return isUsable ? bridge : null;
  }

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

  /** The parts of the key to match as well, or why the column cannot be trusted without those that are missing. */
  function matchParts(
    { key, parts }: Route,
    table: SqlTable,
    column: Column,
    bridge: Asset,
  ): Pair[] | string {
    const isCopyOf = (one: Column, other: Column): boolean =>
      derivations.of(one).roots.every((root) => derivations.of(other).roots.includes(root));
    // What is made anew from their table has no key that it lacks, so there it is enough that nobody else has theirs.
    const isFresh = isCopyOf(column, key.origin) && STORAGES[storageOf(catalog, table.asset)].isCleared;
    const needed = [
      ...parts.declared,
      ...parts.likely.filter((part) => !isFresh && isAlwaysJoinedWith(context, key, column, part)),
    ];
    const pairs = needed.map((part) => pairOf(part, table, bridge));
    const comparesRows = COMPARES_ROWS.has(table.dialect.grammar);
    if (!pairs.every(isPresent)) return partial(needed, 'and the whole key cannot be matched here.');
    if (!comparesRows)
      return needed.length > 0
        ? partial(needed, 'and Lineament cannot write that comparison for this database.')
        : [];
    const copied = parts.likely
      .flatMap((part) => (!needed.includes(part) && pairOf(part, table, bridge)) || [])
      .filter((pair) => isCopyOf(pair.column.column, pair.value.column));
    return [...pairs, ...copied];
  }

  /** In each database, the first whole copy of the table of people says whether the parameter is one person's. */
  function tellersIn(table: SqlTable, { home, tellers }: Ambiguity): string[] | null {
    const namesIn = (asset: Asset): (string | null)[] =>
      tellers.map((teller) => {
        const own = counterpartOf(context, teller, asset);
        return own ? columnNameOf(own, table.dialect) : null;
      });
    const first = mirrorsOf(home.asset).find((mirror) => {
      const own = sqlTableOf(mirror);
      const isHere = typeof own === 'object' && own.database === table.database;
      return isHere && (mirror === home.asset || keepsRows(mirror)) && namesIn(mirror).every(isPresent);
    });
    return first === table.asset ? namesIn(first).filter(isPresent) : null;
  }

  function matchParameter(route: Route, table: SqlTable, match: Match): Match | string {
    const { key, parts, ambiguity } = route;
    if (parts.declared.length > 0)
      return partial(
        parts.declared,
        'so one value may be several people. Start from an email address, or match the whole key yourself.',
      );
    if (key.unitedTables.length > 0)
      return `It unites keys from ${listOf(key.unitedTables.map(mention))}, so one value may be several people. Start from one of those, or from an email address.`;
    if (!ambiguity) return match;
    const tellers = tellersIn(table, ambiguity);
    return tellers ? { ...match, tellers } : NEEDS_BRIDGE;
  }

  function matchSurrogate(
    route: Route,
    surrogate: SurrogateKey,
    table: SqlTable,
    own: Operand,
  ): Match | string {
    const upstream = walk(surrogate.inputs, (input) => catalog.edgesInto(input).map(({ from }) => from));
    const steps = route.key.stepsOf(own.column);
    for (const asset of unique([...upstream.keys()].map((input) => input.asset))) {
      const bridge = bridgeAt(asset, route, table);
      if (!bridge || !route.home || !isWritableIn(table.dialect, steps)) continue;
      const { column } = bridge.match.column;
      const { key } = bridge.match.route;
      // An order's `customer_id` is the `id` of the customer that is joined to it.
      const standIn = (input: Column): Column | undefined =>
        input === route.home &&
        key.isHeldBy(input) &&
        input.type === column.type &&
        [input, column].every((one) => key.stepsOf(one).length === 0)
          ? column
          : undefined;
      const formula = formulaOf(catalog, surrogate, bridge.table, standIn);
      if (formula)
        return {
          route,
          bridge,
          parts: [],
          formula,
          column: own,
          value: { column: surrogate.column, name: null, steps },
        };
    }
    return `It is made from ${listOf(surrogate.inputs.map(({ name }) => name))}, and no one table in ${table.database} has what it takes to make it again.`;
  }

  function matchBy(route: Route, table: SqlTable, column: Column): Match | string {
    const { key, home, surrogate } = route;
    const name = columnNameOf(column, table.dialect);
    if (name === null) return `${column.name} is nested, or cannot be named safely in a statement.`;
    if (surrogate && home !== surrogate.column)
      return matchSurrogate(route, surrogate, table, { column, name, steps: [] });
    const against = (value: Column, bridge: Condition | null): Match | string => {
      const [own, other] = reconcile(key.stepsOf(column), key.stepsOf(value)) ?? [];
      if (!own || !other || !isWritableIn(table.dialect, [...own, ...other]))
        return `${column.name} is made from ${value.name} in a way that cannot be repeated here.`;
      const parts = bridge ? matchParts(route, table, column, bridge.table.asset) : [];
      if (typeof parts === 'string') return parts;
      const match = {
        ...{ route, bridge, parts },
        column: { column, name, steps: own },
        value: { column: value, name: bridge && columnNameOf(value, table.dialect), steps: other },
      };
      return bridge ? match : matchParameter(route, table, match);
    };
    if (!home) return against(key.origin, null);

    const { roots } = derivations.of(home);
    for (const mirror of mirrorsOf(home.asset)) {
      const value = key.holders
        .get(mirror)
        ?.find(
          (one) =>
            derivations.of(one).roots.every((root) => roots.includes(root)) &&
            columnNameOf(one, table.dialect),
        );
      const bridge = value && bridgeAt(mirror, route, table);
      if (value && bridge) return against(value, bridge);
    }
    return `${column.name} holds the ${home.name} of ${mention(home.asset)}, and no table in ${table.database} says which are theirs. Look those up there first.`;
  }

  return matchBy;
}
