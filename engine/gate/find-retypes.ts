import type { Asset, Column } from '@/engine/catalog/types';
import { typesOf } from '@/engine/change/column-types';
import { compareTypes } from '@/engine/change/compare-types';
import { type ColumnChange, grammarOf } from '@/engine/change/diff-schema';
import { classOf } from '@/engine/change/type-class';
import type { Pairing } from './builds';
import type { Difference } from './find-changes';
import { hasOtherDigest } from './unread-edits';

/**
 * The retypes that the head declares, and that no schema shows yet: by a contract, by the values of a seed, or by
 * an edited expression. What only inherits a new type is left to the change that it comes from.
 */
export function findDeclaredRetypes(
  pairing: Pairing,
  successor: Asset,
  columns: readonly Column[],
  changes: readonly ColumnChange[],
  mayBeRedefined: (column: Column) => boolean,
): Difference[] {
  const fates = new Map(changes.flatMap((change) => ('before' in change ? [[change.before, change]] : [])));
  const isReloaded = (table: Asset): boolean =>
    Boolean(pairing.head.own.project.get(successor)?.header) && hasOtherDigest(pairing, table, successor);
  return columns.flatMap((column) => {
    const fate = fates.get(column);
    const isShown = fate?.kind === 'retyped' && column.nativeType && fate.after.nativeType;
    if (isShown || fate?.kind === 'dropped') return [];
    const heir = fate?.after ?? pairing.columnIn(successor, column.name);
    const isRedefined = fate?.kind === 'renamed' || mayBeRedefined(column) || isReloaded(column.asset);
    return (heir && retypeOf(pairing, column, heir, isRedefined)) ?? [];
  });
}

function retypeOf(
  { base, head }: Pairing,
  column: Column,
  heir: Column,
  isRedefined: boolean,
): Difference | null {
  const [earlier, later] = [typesOf(base.own), typesOf(head.own)];
  if (!isRedefined && earlier.statedByContract(column) === later.statedByContract(heir)) return null;
  const [before, after] = [earlier.stored(column), later.stored(heir)];
  if (!after) return null;
  const found = {
    kind: 'retype',
    table: column.asset,
    column: column.name,
    after: after.type,
    newName: heir.name,
  } as const;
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
