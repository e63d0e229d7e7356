import type { Asset, Column } from '@/engine/catalog/types';
import { typesOf } from '@/engine/change/column-types';
import { compareTypes, type TypeChange } from '@/engine/change/compare-types';
import { type ColumnChange, grammarOf } from '@/engine/change/diff-schema';
import { classOf, typedAs } from '@/engine/change/type-class';
import type { Pairing } from './builds';
import type { Difference } from './find-changes';
import { hasOtherDigest } from './unread-edits';

interface Retype {
  before?: string;
  after: string;
  change: TypeChange;
}

/** The retypes that the two schemas show, and those that the head only declares, since it has not been built. */
export function findRetypes(
  pairing: Pairing,
  successor: Asset,
  columns: readonly Column[],
  changes: readonly ColumnChange[],
  mayBeRedefined: (column: Column) => boolean,
): Difference[] {
  const { own: head } = pairing.head;
  const fates = new Map(changes.flatMap((change) => ('before' in change ? [[change.before, change]] : [])));
  return columns.flatMap((column): Difference | [] => {
    const { asset: table, name } = column;
    const fate = fates.get(column);
    const heir = fate?.kind === 'dropped' ? undefined : (fate?.after ?? pairing.columnIn(successor, name));
    if (!heir) return [];
    const isReloaded =
      Boolean(head.project.get(successor)?.header) && hasOtherDigest(pairing, table, successor);
    const isRedefined = fate?.kind === 'renamed' || isReloaded || mayBeRedefined(column);
    const retype =
      fate?.kind === 'retyped' && column.nativeType && heir.nativeType
        ? { before: column.nativeType, after: heir.nativeType, change: fate.change }
        : declaredRetypeOf(pairing, column, heir, isRedefined);
    if (!retype) return [];

    const [before, after, given] = [retype.before, retype.after, typesOf(head).beforeCast(heir)?.type].map(
      (type) => classOf(type ?? '', grammarOf(table)),
    );
    const keepsValues = after === 'string' && given === before && before !== 'string' && before !== 'unknown';
    return { kind: 'retype', table, column: name, ...retype, newName: heir.name, keepsValues };
  });
}

/**
 * By a contract, by the values of a seed, or by an edited expression. What only inherits a new type is left to
 * the change that it comes from.
 */
function declaredRetypeOf(
  { base, head }: Pairing,
  column: Column,
  heir: Column,
  isRedefined: boolean,
): Retype | null {
  const [earlier, later] = [typesOf(base.own), typesOf(head.own)];
  if (!isRedefined && earlier.statedByContract(column) === later.statedByContract(heir)) return null;
  const [before, after] = [earlier.stored(column), later.stored(heir)];
  if (!after) return null;
  // With no type to compare, only a new cast or contract shows that the type was meant to change.
  if (!before) return after.isExact ? { after: after.type, change: { verdict: 'unknown' } } : null;

  const grammar = grammarOf(column.asset);
  const [old, fresh] = [typedAs(before.type, grammar), typedAs(after.type, grammar)];
  const isRough = !before.isExact || !after.isExact;
  if (isRough && (old.type === fresh.type || old.type === 'unknown' || fresh.type === 'unknown')) return null;
  const change = compareTypes(old, fresh, grammar);
  return change.verdict === 'same' ? null : { before: before.type, after: after.type, change };
}
