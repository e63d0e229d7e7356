import { listOf } from '@/engine/base/prose';
import { mention } from '@/engine/catalog/asset-summary';
import type { Column } from '@/engine/catalog/types';
import type { SubjectContext } from './context';
import type { Match } from './matches';
import { isEncoded } from './steps';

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
