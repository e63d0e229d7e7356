/** As Excel reads them: 29 is 2029, and 30 is 1930. */
const EXCEL_LAST_YEAR = 2029;
const MAX_AGE = 115;
/** A smaller gap between birth years may be chance. */
const MIN_GAP = 12;

/**
 * The last year of the hundred in which a column's two-digit years lie. Nobody is born in the future, and a
 * column's birth years lie together, so 25 among the years 20 to 44 is 1925, and among 15 to 26 it is 2025.
 */
export function lastYearOf(shortYears: ReadonlySet<number>, bornBy?: Date): number {
  if (!bornBy) return EXCEL_LAST_YEAR;
  const spanUpTo = (last: number): number => {
    const years = [...shortYears].map((year) => fullYear(year, last));
    return Math.max(...years) - Math.min(...years);
  };
  const thisYear = bornBy.getFullYear();
  const choices = Array.from({ length: MAX_AGE - 98 }, (_, back) => thisYear - back);
  const tightest = choices.reduce((best, last) => (spanUpTo(last) < spanUpTo(best) ? last : best));
  return spanUpTo(thisYear) - spanUpTo(tightest) >= MIN_GAP ? tightest : thisYear;
}

export function fullYear(shortYear: number, lastYear: number): number {
  return lastYear - ((lastYear - shortYear) % 100);
}
