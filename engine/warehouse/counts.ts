import { LineamentError } from '@/engine/errors';
import type { Histogram } from '@/engine/measure/statistics';
import { groupBy } from '@/engine/util/collections';
import { wordsOf } from '@/engine/util/words';

/** One row of the histogram. It is stored, so only add optional fields. */
export interface CountRow {
  size: number;
  /** How many values of the sensitive column each of these groups has. */
  variety?: number;
  groups: number;
}

const bad = (message: string): LineamentError => new LineamentError('bad-input', message);

/** Takes whole numbers and nothing else, and never repeats what it refuses. */
export function readCounts(
  rows: readonly (readonly unknown[])[],
  hasVariety: boolean,
  lines?: readonly number[],
): CountRow[] {
  const width = hasVariety ? 3 : 2;
  const seen = new Set<string>();
  const counts = rows.map((row, at): CountRow => {
    const where = `Line ${lines?.[at] ?? at + 1}`;
    const numbers = row.map((cell) => (/^\d{1,15}$/.test(String(cell)) ? Number(cell) : Number.NaN));
    if (numbers.length !== width || numbers.some(Number.isNaN))
      throw bad(
        `${where} is not ${width} whole numbers: ${hasVariety ? 'group_size, variety' : 'group_size'} and group_count.`,
      );
    const key = numbers.slice(0, -1).join();
    if (seen.has(key)) throw bad(`${where} repeats a group size, so these are not the query's rows.`);
    seen.add(key);
    const [size = 0, second = 0, third = 0] = numbers;
    // COUNT(DISTINCT) leaves out null, which a file's measurement counts as a value.
    return hasVariety ? { size, variety: Math.max(1, second), groups: third } : { size, groups: second };
  });
  const found = counts.filter(({ groups }) => groups > 0);
  if (found.every(({ size }) => size === 0))
    throw bad('There is nobody to count: the table is empty, or its person column is.');
  // Rows that name no person are still somebody's, and cannot be shown to be more than one's.
  const peopled = found.map((row) => ({ ...row, size: Math.max(1, row.size) }));
  return [...groupBy(peopled, ({ size, variety }) => `${size} ${variety}`).values()].flatMap(([row, twin]) =>
    row ? { ...row, groups: row.groups + (twin?.groups ?? 0) } : [],
  );
}

/** The query's result as a client shows or copies it: CSV, tabs, or a drawn table, with or without its header. */
export function parsePastedCounts(text: string, hasVariety: boolean): CountRow[] {
  const expected = ['group_size', ...(hasVariety ? ['variety'] : []), 'group_count'];
  if (/\d+ shown\)|^[ |│]*(…|\.\.\.)/m.test(text.slice(0, 100_000)))
    throw bad('The client has shown only some of the rows. Export the whole result.');
  const lines = text
    .split(/\r\n?|\n/)
    .map((line, at) => ({ number: at + 1, cells: cellsOf(line) }))
    // Rules, blank lines, DuckDB's line of types, and a closing count of rows.
    .filter(
      ({ cells }) => !/^([^\p{L}\p{N}]*|(\w*int\w* ?)+|\(?\d+ rows?\b.*|sep=.*)$/iu.test(cells.join(' ')),
    );
  const namesIn = (cells: readonly string[] = []): string[] => cells.map((cell) => wordsOf(cell).join('_'));
  // What stands above the header is a title, or the query itself.
  const headerAt = lines.findIndex(({ cells }) => expected.every((name) => namesIn(cells).includes(name)));
  const [hasHeader, header, body] = [
    headerAt !== -1,
    namesIn(lines[headerAt]?.cells),
    lines.slice(headerAt + 1),
  ];
  if (body.length === 0) throw bad("There are no counts. Paste the query's whole result.");
  if (hasHeader && !hasVariety && header.includes('variety'))
    throw bad('These counts are from a query with a sensitive column.');
  // By the header, from the right, since a client may add a row number and leave it unnamed.
  const ordered = (cells: string[]): string[] =>
    hasHeader && [0, 1].includes(cells.length - header.length)
      ? expected.map((name) => cells.at(header.indexOf(name) - header.length) ?? '')
      : cells;
  return readCounts(
    body.map(({ cells }) => ordered(cells)),
    hasVariety,
    body.map(({ number }) => number),
  );
}

function cellsOf(line: string): string[] {
  // A comma groups thousands inside quotes, or where something else separates the cells.
  const separator = /[\t|│;]/.test(line) ? /[\t|│;]/ : /,(?=(?:[^"]*"[^"]*")*[^"]*$)|\s+(?![^"]*"(?:,|$))/;
  return line
    .slice(0, 500)
    .split(separator)
    .map((cell) => cell.replaceAll('"', '').trim())
    .filter((cell) => cell !== '')
    .map(plainNumber);
}

/** `5.000` may be five or five thousand, so it is left to be refused. */
function plainNumber(cell: string): string {
  if (/^\d{1,3}\.000$/.test(cell)) return cell;
  return /^\d{1,3}([,.\s']\d{3})+$/.test(cell)
    ? cell.replace(/\D/g, '')
    : cell.replace(/^(\d+)\.0{1,2}$/, '$1');
}

export function histogramOf(counts: readonly CountRow[]): Histogram {
  return [...groupBy(counts, ({ size }) => size)]
    .map(([size, rows]) => ({ size, groups: rows.reduce((sum, { groups }) => sum + groups, 0) }))
    .sort((a, b) => a.size - b.size);
}

export function membersIn(counts: readonly CountRow[]): number {
  return counts.reduce((sum, { size, groups }) => sum + size * groups, 0);
}
