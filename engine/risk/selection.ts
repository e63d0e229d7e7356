import pLimit from 'p-limit';
import { isPresent } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import type { ColumnProfile } from './columns/profile';
import type { Population } from './count/population';
import type { OnProgress } from './progress';
import type { Table, TableColumn } from './table/table';

/** The part that each column plays, by its position in the file. */
export interface Selection {
  /** What an outsider may know about someone. */
  quasiIdentifiers: readonly number[];
  /** What must not be learnt about them. */
  sensitive?: number;
  /** Which rows belong to the same person. */
  person?: number;
}

export type Role = 'quasi-identifier' | 'sensitive' | 'person';

export interface SelectedColumns extends Population {
  quasiIdentifiers: readonly TableColumn[];
  sensitive?: TableColumn;
  person?: TableColumn;
}

export function suggestSelection(profiles: readonly ColumnProfile[], person?: number): Selection {
  const known = profiles.filter(({ family, position }) => family !== null && position !== person);
  const secret =
    known.length > 1 && known.find(({ family, form }) => family === 'health' && form === 'category');
  return {
    quasiIdentifiers: known.filter((profile) => profile !== secret).map(({ position }) => position),
    sensitive: secret ? secret.position : undefined,
    person,
  };
}

export function roleOf({ quasiIdentifiers, sensitive, person }: Selection, position: number): Role | null {
  if (position === sensitive) return 'sensitive';
  if (position === person) return 'person';
  return quasiIdentifiers.includes(position) ? 'quasi-identifier' : null;
}

/** Gives a column a role, or none, in place of the one that it had. */
export function withRole(selection: Selection, position: number, role: Role | null): Selection {
  const others = selection.quasiIdentifiers.filter((other) => other !== position);
  const holderOf = (single: 'sensitive' | 'person'): number | undefined => {
    if (role === single) return position;
    return selection[single] === position ? undefined : selection[single];
  };
  return {
    quasiIdentifiers: role === 'quasi-identifier' ? [...others, position].sort((a, b) => a - b) : others,
    sensitive: holderOf('sensitive'),
    person: holderOf('person'),
  };
}

export function positionsIn({ quasiIdentifiers, sensitive, person }: Selection): number[] {
  return [...quasiIdentifiers, sensitive, person].filter(isPresent);
}

/** The columns that look like quasi-identifiers and play no part. */
export function unmeasuredIn(profiles: readonly ColumnProfile[], selection: Selection): string[] {
  const used = positionsIn(selection);
  return profiles.flatMap(({ position, name, family }) => (family && !used.includes(position) ? name : []));
}

export function checkSelection(selection: Selection, profiles: readonly ColumnProfile[]): void {
  if (selection.quasiIdentifiers.length === 0)
    throw new LineamentError('bad-input', 'Choose at least one column that an outsider may know.');
  const twice = positionsIn(selection).find((position, at, all) => all.indexOf(position) !== at);
  if (twice !== undefined)
    throw new LineamentError(
      'bad-input',
      `"${profiles[twice]?.name}" is given twice. A column is a quasi-identifier, the sensitive column or the person, and only one of them.`,
    );
}

export async function readSelected(
  table: Table,
  selection: Selection,
  onProgress: OnProgress,
): Promise<SelectedColumns> {
  checkSelection(selection, table.profiles);
  const positions = positionsIn(selection);
  // Two at a time, so that native DuckDB works on one column while this thread takes in the other.
  const inTurn = pLimit(2);
  const read = async (position: number, done: number): Promise<void> => {
    await onProgress({ label: 'Comparing values', fraction: done / positions.length });
    await table.encoded(position);
  };
  await Promise.all(positions.map((position, done) => inTurn(read, position, done)));
  const { quasiIdentifiers, sensitive, person } = selection;
  return {
    length: table.rows,
    quasiIdentifiers: await Promise.all(quasiIdentifiers.map(table.column)),
    sensitive: sensitive === undefined ? undefined : await table.secrets(sensitive),
    person: person === undefined ? undefined : await table.people(person),
  };
}
