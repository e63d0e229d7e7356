import type * as z from 'zod';
import { groupBy } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { listOf } from '@/engine/base/prose';
import { wordsOf } from '@/engine/base/words';
import type { countRowSchema } from '@/engine/risk/schemas';
import type { Histogram } from '@/engine/risk/statistics';

/** One row of the histogram. */
export type CountRow = z.output<typeof countRowSchema>;

/** The roles that a query's columns depend on. */
export interface Asked {
  person?: unknown;
  sensitive?: unknown;
}

type Field = keyof CountRow;

const HEADERS: Record<Field, string> = {
  size: 'group_size',
  variety: 'variety',
  groups: 'group_count',
  rows: 'row_count',
  people: 'people',
  peopleByVariety: 'people_by_variety',
};

/** In the order of the query's columns. */
function fieldsOf({ person, sensitive }: Asked): Field[] {
  const ifSensitive = (field: Field): Field[] => (sensitive ? [field] : []);
  const ofPeople: Field[] = person ? ['rows', 'people', ...ifSensitive('peopleByVariety')] : [];
  return ['size', ...ifSensitive('variety'), 'groups', ...ofPeople];
}

const bad = (message: string): LineamentError => new LineamentError('bad-input', message);

export function readCounts(
  rows: readonly (readonly unknown[])[],
  asked: Asked,
  lines?: readonly number[],
): CountRow[] {
  return readFields(rows, fieldsOf(asked), lines);
}

/** Takes whole numbers and nothing else, and never repeats what it refuses. */
export function readFields(
  rows: readonly (readonly unknown[])[],
  fields: readonly Field[],
  lines?: readonly number[],
): CountRow[] {
  const seen = new Set<string>();
  const counts = rows.map((row, at): CountRow => {
    const where = `Line ${lines?.[at] ?? at + 1}`;
    const numbers = row.map((cell) => (/^\d{1,15}$/.test(String(cell)) ? Number(cell) : Number.NaN));
    if (numbers.length !== fields.length || numbers.some(Number.isNaN))
      throw bad(
        `${where} is not ${fields.length} whole numbers: ${listOf(
          fields.map((field) => HEADERS[field]),
          fields.length,
        )}.`,
      );
    const count = {
      size: 0,
      groups: 0,
      ...Object.fromEntries(fields.map((field, place) => [field, numbers[place]])),
    };
    if (seen.has(keyOf(count)))
      throw bad(`${where} repeats a group size, so these are not the query's rows.`);
    seen.add(keyOf(count));
    return count;
  });
  const found = counts.filter(({ groups }) => groups > 0);
  if (found.every(({ size }) => size === 0))
    throw bad('There is nobody to count: the table is empty, or its person column is.');
  // Rows that name no person are still somebody's, and cannot be shown to be more than one's.
  const peopled = found.map((row) => ({ ...row, size: Math.max(1, row.size) }));
  const totals = fields.slice(fields.indexOf('groups'));
  return [...groupBy(peopled, keyOf).values()].flatMap((alike) =>
    alike
      .slice(0, 1)
      .map((row) => ({ ...row, ...Object.fromEntries(totals.map((field) => [field, sumOf(alike, field)])) })),
  );
}

function keyOf({ size, variety }: CountRow): string {
  return `${size} ${variety}`;
}

/** The query's result as a client shows or copies it: CSV, tabs, or a drawn table, with or without its header. */
export function parsePastedCounts(text: string, asked: Asked): CountRow[] {
  const headersOf = (roles: Asked): string[] => fieldsOf(roles).map((field) => HEADERS[field]);
  const ofGroups = { sensitive: asked.sensitive };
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
  const headerAt = lines.findIndex(({ cells }) =>
    headersOf(ofGroups).every((name) => namesIn(cells).includes(name)),
  );
  const [hasHeader, header, body] = [
    headerAt !== -1,
    namesIn(lines[headerAt]?.cells),
    lines.slice(headerAt + 1),
  ];
  if (body.length === 0) throw bad("There are no counts. Paste the query's whole result.");
  if (hasHeader && !asked.sensitive && header.includes('variety'))
    throw bad('These counts are from a query with a sensitive column.');
  // A plain histogram settles the smallest group too, so it is taken where people were asked for.
  const hasPeople = hasHeader
    ? header.includes(HEADERS.people)
    : body[0]?.cells.length === fieldsOf(asked).length;
  if (hasPeople && hasHeader && !asked.person)
    throw bad('These counts are from a query with a person column.');
  const given = hasPeople ? asked : ofGroups;
  // By the header, from the right, since a client may add a row number and leave it unnamed.
  const ordered = (cells: string[]): string[] =>
    hasHeader && [0, 1].includes(cells.length - header.length)
      ? headersOf(given).map((name) => cells.at(header.indexOf(name) - header.length) ?? '')
      : cells;
  return readCounts(
    body.map(({ cells }) => ordered(cells)),
    given,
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
    .map(([size, rows]) => ({ size, groups: sumOf(rows, 'groups'), members: sumOf(rows, 'people') }))
    .sort((a, b) => a.size - b.size);
}

/** A field that was not counted is taken to be every member of every group. */
export function sumOf(counts: readonly CountRow[], field: Field): number {
  return counts.reduce((sum, row) => sum + (row[field] ?? row.size * row.groups), 0);
}
