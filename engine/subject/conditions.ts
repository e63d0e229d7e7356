import type { Asset, Column } from '@/engine/catalog/types';
import type { SubjectContext } from './context';
import { type Condition, createMatcher, type Match, NEEDS_BRIDGE } from './matches';
import type { Route } from './routes';
import { sqlTableOf } from './sql-table';

/** Returns a function that gives the condition for a table with rows of theirs, or why there can be none. */
export function createConditionFinder(
  context: SubjectContext,
  routes: readonly Route[],
): (asset: Asset) => Condition | string {
  const { derivations, mirrorsOf } = context;
  const personBridges = new Set(
    routes.flatMap(({ home, key, surrogate }) =>
      home && key.level !== 'record' && !surrogate ? mirrorsOf(home.asset) : [],
    ),
  );
  const matchBy = createMatcher(context, routes, conditionOf);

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
      if (found === NEEDS_BRIDGE) continue;
      // Without the key, a typed address would miss rows of theirs and could take somebody else's.
      const isNeeded =
        match &&
        route.parts.declared.length + route.parts.likely.length > 0 &&
        isTypedIn(match.route, match.column.column);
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
    if (personBridges.has(column.asset) || level === 'record' || level === first.key.level || route.surrogate)
      return false;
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
