import type { Column } from '@/engine/catalog/types';
import { typesOf } from '@/engine/change/column-types';
import { compareTypes } from '@/engine/change/compare-types';
import { grammarOf } from '@/engine/change/diff-schema';
import { classOf } from '@/engine/change/type-class';
import type { Pairing } from './builds';
import type { Difference } from './find-changes';

/**
 * A retype that the head declares, and that no schema shows yet: by a contract, by the values of a seed, or by
 * an edited expression. What only inherits a new type is left to the change that it comes from.
 */
export function declaredRetypeOf(
  { base, head }: Pairing,
  [column, heir]: [Column, Column],
  isRedefined: boolean,
): Difference | null {
  const [earlier, later] = [typesOf(base.own), typesOf(head.own)];
  if (!isRedefined && earlier.statedByContract(column) === later.statedByContract(heir)) return null;
  const [before, after] = [earlier.stored(column), later.stored(heir)];
  if (!after) return null;
  const found = { kind: 'retype', table: column.asset, column: column.name, after: after.type } as const;
  // With no type to compare, only a new cast or contract shows that the type was meant to change.
  if (!before) return after.isExact ? { ...found, change: { verdict: 'unknown' } } : null;

  const grammar = grammarOf(column.asset);
  const typed = (type: string) => ({ nativeType: type, type: classOf(type, grammar) });
  const [old, fresh] = [typed(before.type), typed(after.type)];
  const isRough = !before.isExact || !after.isExact;
  if (isRough && (old.type === fresh.type || old.type === 'unknown' || fresh.type === 'unknown')) return null;
  const change = compareTypes(old, fresh, grammar);
  return change.verdict === 'same' ? null : { ...found, before: before.type, change };
}
