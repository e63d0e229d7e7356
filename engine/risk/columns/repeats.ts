import type { ColumnProfile } from './profile';

const MIN_PEOPLE = 10;
const MIN_ROWS_EACH = 1.5;
/** People move house, and typists slip. */
const MAX_VARIANTS_EACH = 1.2;
const LASTING_FAMILIES = ['birth-date', 'demographic', 'location'];

/** Whether a column's values repeat as people do: each with one birth date, one gender and one home. */
export function followsPeople(
  column: ColumnProfile,
  profiles: readonly ColumnProfile[],
  sample: readonly string[][],
): boolean {
  const rows = sample.filter((row) => row[column.position]);
  const countOf = (...columns: ColumnProfile[]): number =>
    new Set(rows.map((row) => columns.map(({ position }) => row[position]).join('\0'))).size;
  const people = new Set(rows.map((row) => row[column.position])).size;
  if (people < MIN_PEOPLE || rows.length < people * MIN_ROWS_EACH) return false;
  const lasting = profiles.filter(
    (profile) => LASTING_FAMILIES.includes(profile.family ?? '') && countOf(profile) > 1,
  );
  const isTelling = column.identifier !== null || lasting.some(({ family }) => family === 'birth-date');
  return isTelling && lasting.length > 1 && countOf(column, ...lasting) <= people * MAX_VARIANTS_EACH;
}
