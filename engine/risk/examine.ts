import { CATEGORIES } from '@/engine/policy/categories';
import { identifierIn } from './columns/identifiers';
import { type ColumnProfile, isRenumbered } from './columns/profile';
import { type Coded, countPeople } from './count/grouping';
import type { OnProgress } from './progress';
import { type Role, roleOf, type Selection } from './selection';
import type { EncodedColumn } from './table/encode-column';
import type { Table } from './table/table';

/** What in a column points to a person, whatever groups they are in. It names a place, and never a value. */
export interface Exposure {
  position: number;
  column: string;
  /** Completes "It holds". */
  holds: string;
  isIdentifier: boolean;
}

/** A code that so many share is a product's or a form's. */
const CROWD = 5;
/** With fewer values than this, a small crowd for each says only that the file is small. */
const MANY_VALUES = 50;
/** Names among a column of "withheld" are this many, and the odd rare value in a list of products is not. */
const MANY_ALONE = 0.1;

/** Looks at every row of each column. `person` says whose each row is. */
export async function examineColumns(
  table: Table,
  positions: readonly number[],
  selection: Selection,
  onProgress: OnProgress,
): Promise<Exposure[]> {
  const profiles = positions.map((position) => table.profileOf(position));
  const exposures = profiles.flatMap(({ position, name, identifier }): Exposure[] =>
    identifier ? [{ position, column: name, holds: identifier, isIdentifier: true }] : [],
  );
  const others = profiles.flatMap(({ position, identifier }) => (identifier ? [] : position));
  await table.include(others, onProgress);
  const person = selection.person === undefined ? undefined : await table.people(selection.person);
  let done = 0;
  for await (const [profile, column] of table.eachEncoded(others)) {
    await onProgress({ label: 'Examining every column', fraction: done++ / others.length });
    const found = await examine(table, profile, column, roleOf(selection, profile.position), person);
    if (found) exposures.push({ position: profile.position, column: profile.name, ...found });
  }
  return exposures.sort((a, b) => a.position - b.position);
}

async function examine(
  table: Table,
  profile: ColumnProfile,
  column: EncodedColumn,
  role: Role | null,
  person: Coded | undefined,
): Promise<Pick<Exposure, 'holds' | 'isIdentifier'> | null> {
  const values = await column.values();
  if (values.every((value) => value === '' || isRenumbered(value))) return null;
  if (role === 'person') return { holds: CATEGORIES['user.unique_id'].noun, isIdentifier: true };

  const holders = person ? countPeople(column, person) : column.counts;
  const sighting = findIdentifier(values, holders, profile);
  if (sighting) {
    const place = await table.locate(column, sighting.code);
    return { holds: `${sighting.noun}, as on ${place}`, isIdentifier: true };
  }
  // Groups are what a quasi-identifier is measured for, and a salary is meant to differ from the next.
  const mayDiffer = role === 'quasi-identifier' || (role === 'sensitive' && profile.form !== 'category');
  if (mayDiffer) return null;
  const shareBelow = (crowd: number): number => shareOfRare(column, values, holders, crowd);
  const found = (holds: string): Pick<Exposure, 'holds' | 'isIdentifier'> => ({ holds, isIdentifier: false });
  if (shareBelow(2) >= 0.5) return found('a different value for most people');
  if (values.length < MANY_VALUES) return null;
  if (shareBelow(CROWD) >= 0.5) return found('values that very few people share');
  return shareBelow(2) >= MANY_ALONE ? found('a value of their own for many people') : null;
}

/** The first value with a contact detail or an ID number in it, among those that anyone holds. */
export function findIdentifier(
  values: readonly string[],
  holders: Int32Array,
  { form }: Pick<ColumnProfile, 'form'>,
): { code: number; noun: string } | null {
  for (const [code, value] of values.entries()) {
    const people = holders[code] ?? 0;
    const kind = people > 0 && identifierIn(value, form !== 'category');
    if (kind && kind !== 'long-number') return { code, noun: CATEGORIES[kind].noun };
    if (kind && people < CROWD) return { code, noun: 'what may be an ID or a phone number' };
  }
  return null;
}

/** Empty cells are left aside, so that a column which few have filled in is judged by those few. */
function shareOfRare(
  { counts }: EncodedColumn,
  values: readonly string[],
  holders: Int32Array,
  crowd: number,
): number {
  let [filled, rare] = [0, 0];
  for (const [code, value] of values.entries()) {
    if (value === '') continue;
    filled += counts[code] ?? 0;
    if ((holders[code] ?? 0) < crowd) rare += counts[code] ?? 0;
  }
  return rare / filled;
}
