import { parseAsString, parseAsStringLiteral } from 'nuqs';
import { type ProposedChange, UNDESCRIBED } from '@/engine/change/proposed-change';

export type ChangeKind = ProposedChange['kind'];

export const KINDS: readonly { value: ChangeKind; label: string; asks?: string }[] = [
  { value: 'drop', label: 'Drop' },
  { value: 'rename', label: 'Rename', asks: 'New name' },
  { value: 'retype', label: 'Retype', asks: 'New type' },
  { value: 'redefine', label: 'Redefine', asks: 'What it now means' },
  { value: 'add', label: 'Add a column', asks: 'Its name' },
];

/** `to` is the new name, type or meaning, or the name of a new column. */
export const WHAT_IF_PARAMETERS = {
  q: parseAsString.withDefault(''),
  asset: parseAsString,
  column: parseAsString,
  change: parseAsStringLiteral(KINDS.map(({ value }) => value)).withDefault('drop'),
  to: parseAsString.withDefault(''),
};

/** The column and the change that the address holds. Null until it holds enough. */
export function whatIfOf(
  kind: ChangeKind,
  column: string | null,
  typed: string,
): { column: string; change: ProposedChange } | null {
  const to = typed.trim();
  if (kind === 'add') return to ? { column: to, change: { kind } } : null;
  if (column === null) return null;
  if (kind === 'drop') return { column, change: { kind } };
  if (kind === 'redefine') return { column, change: { kind, meaning: to || UNDESCRIBED } };
  return to ? { column, change: { kind, to } } : null;
}
