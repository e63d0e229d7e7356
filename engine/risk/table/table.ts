import { memoize, unique } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { isBlank } from '../columns/blanks';
import type { ColumnProfile } from '../columns/profile';
import { cleanCell } from '../csv/clean-cell';
import type { FileFormat } from '../files/format';
import type { OnProgress } from '../progress';
import { type EncodedColumn, encodeCells, encodeColumn } from './encode-column';
import { type Database, sqlColumn } from './host';
import type { Source } from './source';
import { mergePeople, mergeSecrets, type Remark, reconcileSpellings } from './spellings';

export interface TableColumn extends EncodedColumn {
  profile: ColumnProfile;
  notes: string[];
}

/** In a table this short, the queries for a column take longer than reading its cells. */
const MAX_SHORT_ROWS = 20_000;
const CELLS_PER_QUERY = 1_000_000;

/** A file's rows in DuckDB. A column is turned into codes when it is first needed. */
export class Table {
  private readonly encodedFromCells = new Map<number, EncodedColumn>();

  private constructor(
    private readonly database: Database,
    private readonly source: Source,
    private loaded: readonly number[],
    readonly profiles: readonly ColumnProfile[],
    readonly rows: number,
    /** How the file was read, where that was not plain. */
    readonly notes: readonly string[],
  ) {}

  /** Reads every row, and keeps the columns at `positions` and any that may say whose row it is. */
  static async load(
    database: Database,
    source: Source,
    profiles: readonly ColumnProfile[],
    positions: readonly number[],
    onProgress: OnProgress,
  ): Promise<Table> {
    const loaded = unique([
      ...positions,
      ...profiles.flatMap(({ position, isPersonKey }) => (isPersonKey ? position : [])),
    ]);
    const notes = await source.load(loaded, onProgress);
    const rows = Number((await database.texts('SELECT count(*)::VARCHAR FROM cells'))[0]);
    if (rows === 0) throw new LineamentError('bad-input', `${source.name} has column names, but no rows.`);
    return new Table(database, source, loaded, profiles, rows, notes);
  }

  get format(): FileFormat {
    return this.source.format;
  }

  profileOf(position: number): ColumnProfile {
    const profile = this.profiles[position];
    if (!profile) throw new RangeError(`There is no column ${position}.`);
    return profile;
  }

  /** Reads the file again, if it must, so that these columns are kept too. */
  async include(positions: readonly number[], onProgress: OnProgress): Promise<void> {
    const all = unique([...this.loaded, ...positions]);
    if (all.length > this.loaded.length) await this.source.load(all, onProgress);
    this.loaded = all;
  }

  /** A column with its values as they are spelled. */
  readonly encoded = memoize(
    (position: number): Promise<EncodedColumn> => encodeColumn(this.database, position, this.rows),
  );

  /** The same for many columns, each with its profile. A short table gives many with each query. */
  async *eachEncoded(positions: readonly number[]): AsyncGenerator<[ColumnProfile, EncodedColumn]> {
    if (this.rows > MAX_SHORT_ROWS) {
      for (const position of positions) yield [this.profileOf(position), await this.encoded(position)];
      return;
    }
    const size = Math.floor(CELLS_PER_QUERY / this.rows);
    for (let start = 0; start < positions.length; start += size) {
      const batch = positions.slice(start, start + size);
      const unread = batch.filter((position) => !this.encodedFromCells.has(position));
      const rows = await this.cells(unread, 0, this.rows);
      for (const [at, position] of unread.entries())
        this.encodedFromCells.set(position, encodeCells(rows.map((cells) => cells[at] ?? '')));
      for (const position of batch)
        yield [this.profileOf(position), this.encodedFromCells.get(position) as EncodedColumn];
    }
  }

  // Each role reads a doubtful spelling in the way that is worse for privacy: more groups, fewer secrets, fewer people.

  readonly column = memoize(async (position: number): Promise<TableColumn> => {
    const profile = this.profileOf(position);
    const { column, remarks } = await reconcileSpellings(await this.encoded(position), profile);
    return { ...column, profile, notes: await this.word(column, remarks) };
  });

  readonly secrets = memoize(async (position: number): Promise<TableColumn> => {
    const profile = this.profileOf(position);
    return { ...(await mergeSecrets(await this.encoded(position), profile)), profile, notes: [] };
  });

  readonly people = memoize(async (position: number): Promise<TableColumn> => {
    return {
      ...(await mergePeople(await this.encoded(position))),
      profile: this.profileOf(position),
      notes: [],
    };
  });

  /** Of the columns that name a person, the first in which someone comes up twice, on any row. */
  async repeatedPerson(except: readonly number[] = []): Promise<number | undefined> {
    for (const { position, isPersonKey } of this.profiles) {
      if (!isPersonKey || except.includes(position)) continue;
      const cell = sqlColumn(position);
      const repeated = await this.database.texts(
        `SELECT trim(${cell}) FROM cells GROUP BY 1 HAVING count(*) > 1 ORDER BY count(*) LIMIT 20`,
      );
      if (repeated.some((value) => !isBlank(value))) return position;
    }
    return undefined;
  }

  /** Where the value with this code first appears, as "line 7". */
  locate({ codes }: EncodedColumn, code: number): Promise<string> {
    return this.source.locate(codes.indexOf(code));
  }

  /** Puts remarks into words that point at a line, and never quote it. */
  word(column: EncodedColumn, remarks: readonly Remark[]): Promise<string[]> {
    return Promise.all(remarks.map(async ({ code, say }) => say(await this.locate(column, code))));
  }

  /** The cleaned cells of some columns, a list for each row from `start` to just before `end`. */
  async cells(positions: readonly number[], start: number, end: number): Promise<string[][]> {
    if (positions.length === 0) return [];
    const read = async (cells: string[]): Promise<string[][]> => {
      const rows = await this.database.texts(
        `SELECT concat_ws(chr(0), ${cells}) FROM cells WHERE rowid >= ${start} AND rowid < ${end} ORDER BY rowid`,
      );
      return rows.map((row) => row.split('\0').map(cleanCell));
    };
    const columns = positions.map(sqlColumn);
    const rows = await read(columns);
    // Cells seldom hold a NUL, and planning to remove it from thousands of columns costs more than reading them.
    return rows.every((cells) => cells.length === columns.length)
      ? rows
      : read(columns.map((column) => `replace(${column}, chr(0), '')`));
  }
}
