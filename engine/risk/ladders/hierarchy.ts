import { LineamentError } from '@/engine/base/errors';
import { count } from '@/engine/base/prose';
import { dateOptionsOf, isoDate, readDates } from '../columns/dates';
import type { ColumnProfile } from '../columns/profile';
import { cleanCell } from '../csv/clean-cell';
import { splitText } from '../csv/delimiter';
import { filledWidth, tableWidth } from '../csv/header';
import { type CsvRecord, faultAt } from '../csv/records';
import { decodeHead } from '../csv/text';
import { badFile, containerOf } from '../files/head';
import type { Remark } from '../table/spellings';
import { buildLadder, type Ladder, type Vocabulary } from './ladder';

/** ARX's format: no header, a line for each value, and after the value its ever coarser forms. */
export interface Hierarchy {
  fileName: string;
  /** Each starts with the value itself, and all are as long. */
  paths: readonly (readonly string[])[];
}

export async function parseHierarchy(fileName: string, bytes: Uint8Array): Promise<Hierarchy> {
  const head = { bytes, isWhole: true };
  if (containerOf(head)) throw badFile(fileName, 'is not a text file. Save the hierarchy as CSV');
  const { text } = await decodeHead({ name: fileName, chunks: () => [bytes] }, head);
  const records = splitText(fileName, text, true, Number.POSITIVE_INFINITY).records.map(
    ({ line, cells }) => ({
      line,
      cells: cells.map(cleanCell),
    }),
  );
  const width = tableWidth(records);
  if (width < 2) {
    const cause = width === 0 ? 'is empty' : 'has one value on each line';
    throw new LineamentError('bad-input', `${fileName} ${cause}. A hierarchy's lines read value;coarser;*.`);
  }
  // Were a title in fact a value, the column would report it missing.
  const rows = records.slice(records.findIndex(({ cells }) => filledWidth(cells) >= width));
  for (const { line, cells } of rows) {
    if (cells.length < width || filledWidth(cells) > width)
      throw faultAt(
        fileName,
        line,
        `has ${count(filledWidth(cells), 'level')}, but most lines have ${width}`,
      );
  }
  for (let level = 1; level < width; level++) checkOneParent(fileName, rows, level);
  return { fileName, paths: rows.map(({ cells }) => cells.slice(0, width)) };
}

/** The ladder that a hierarchy gives a column, or what to say if it lacks some of the column's values. */
export function hierarchyLadder(
  vocabulary: Vocabulary,
  { name, family }: Pick<ColumnProfile, 'name' | 'family'>,
  { fileName, paths }: Hierarchy,
): { ladder: Ladder } | { fault: Remark } {
  // A column that spells its dates in several ways has had them respelled.
  const { dates } = readDates(
    paths.map(([value = '']) => value),
    dateOptionsOf({ family }),
  );
  const pathOf = new Map([
    ...paths.map((path, at) => [isoDate(dates[at]), path] as const),
    ...paths.map((path) => [path[0], path] as const),
  ]);
  const { values } = vocabulary;
  const missing = values.flatMap((value, code) => (pathOf.has(value) ? [] : code));
  const [code] = missing;
  if (code !== undefined) {
    const say = (place: string): string =>
      `The hierarchy ${fileName} lacks ${count(missing.length, 'value')} of the column "${name}", such as the ${values[code] === '' ? 'empty cell' : 'one'} on ${place} of the data. Add a line for each.`;
    return { fault: { code, say } };
  }
  const generalisers = (paths[0] ?? []).slice(1).map((_, at) => ({
    step: { kind: 'hierarchy', level: at + 1 } as const,
    labelOf: (value: number) => pathOf.get(values[value])?.[at + 1] ?? '',
  }));
  return { ladder: buildLadder(vocabulary, generalisers) };
}

/** Pruning is sound only if a coarser level never splits a group. */
function checkOneParent(fileName: string, rows: readonly CsvRecord[], level: number): void {
  const firsts = new Map<string | undefined, CsvRecord>();
  for (const row of rows) {
    const first = firsts.get(row.cells[level - 1]) ?? row;
    firsts.set(row.cells[level - 1], first);
    if (first.cells[level] !== row.cells[level])
      throw faultAt(
        fileName,
        row.line,
        `agrees with line ${first.line} at level ${level - 1}, but not at level ${level}. A value can have only one coarser form`,
      );
  }
}
