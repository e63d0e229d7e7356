import { listOf } from '@/engine/base/prose';
import { mention } from '@/engine/catalog/asset-summary';
import type { Column } from '@/engine/catalog/types';
import type { SubjectContext } from './context';
import type { Key } from './key';
import type { Match } from './matches';
import { isEncoded } from './steps';

/** The columns from the start to the one that a match compares. Each is a copy of the last, is linked to it, or shares its row. */
export function trailOf(context: SubjectContext, { route, column, value, bridge }: Match): Column[] {
  const before = bridge ? trailOf(context, bridge.match) : [];
  const own = [
    ...pathIn(context, route.key, value.column).toReversed(),
    ...pathIn(context, route.key, column.column),
  ];
  return [...before, ...withoutLoops(own)];
}

/** From the key's origin to a column that holds it. */
function pathIn(context: SubjectContext, key: Key, end: Column): Column[] {
  const up = (from: Column, to?: Column): Column[] => {
    const path = new Set([from]);
    for (const step of path) {
      const { sources } = context.derivations.of(step);
      const next = sources.find((source) => !to || context.derivations.of(source).roots.includes(to));
      if (next) path.add(next);
    }
    return [...path];
  };
  const path = up(end);
  for (let root = path.at(-1); root; ) {
    const { link, previous } = key.roots.get(root) ?? {};
    if (!link || !previous) return [...path, ...up(key.origin, root).toReversed()].reverse();
    path.push(...up(link.to.column, root).toReversed(), ...up(link.from.column, previous));
    root = previous;
  }
  return path;
}

function withoutLoops(path: readonly Column[]): Column[] {
  const kept: Column[] = [];
  const positions = new Map<Column, number>();
  for (const column of path) {
    const at = positions.get(column) ?? -1;
    if (kept[at] === column) kept.length = at + 1;
    else positions.set(column, kept.push(column) - 1);
  }
  return kept;
}

/** How a table's rows are found, in a sentence or two. */
export function describeMatch(
  context: SubjectContext,
  { route: { key, isUnique, surrogate }, column: { column }, value, bridge, parts, formula }: Match,
): string {
  const placeOf = ({ name, asset }: Column): string =>
    `${asset.platform === column.asset.platform ? asset.name : mention(asset)}.${name}`;
  const { roots, sources } = context.derivations.of(column);
  const link = roots[0] && key.roots.get(roots[0])?.link;
  const whole =
    parts.length > 0 ? `, together with ${listOf(parts.map((part) => part.value.column.name))}` : '';
  const through = bridge
    ? ` Their values are read from ${value.column.asset.name}${whole}${isUnique ? '' : ", except any that somebody else's row has too"}.`
    : '';
  if (surrogate && formula && bridge)
    return `${column.name} is made from ${listOf(surrogate.inputs.map(({ name }) => name))}. The statement makes it again from their rows of ${bridge.table.asset.name}, except any value that somebody else's row gives too.`;
  if (column === key.origin) return `${column.name} is where the search starts.${through}`;
  if (sources[0]) {
    const isHashed = isEncoded(key.stepsOf(column)) && !isEncoded(key.stepsOf(sources[0]));
    return `${column.name} is ${isHashed ? 'encoded from' : 'a copy of'} ${placeOf(sources[0])}.${through}`;
  }
  if (!link) return `${column.name} is the source of ${placeOf(key.origin)}.${through}`;
  const other = placeOf(link.from.column);
  const how = link.table
    ? `is joined to ${other} in ${link.table.name}`
    : `is tied to ${other} by ${link.kind === 'policy' ? 'the policy' : 'a foreign key'}`;
  return `${column.name} ${how}.${through}`;
}
