import { LineamentError } from '@/engine/errors';
import { memoize } from '@/engine/util/collections';
import type { ColumnProfile } from '../columns/profile';
import { cleanCellSql } from '../csv/clean-cell';
import type { OnProgress } from '../progress';
import { type EncodedColumn, encodeColumn } from './encode-column';
import { type Database, sqlColumn } from './host';
import type { Source } from './source';
import { type Remark, reconcileSpellings } from './spellings';

export interface TableColumn extends EncodedColumn {
  profile: ColumnProfile;
  notes: string[];
}

/** A file's rows in DuckDB. A column is turned into codes when it is first needed. */
export class Table {
  private constructor(
    private readonly database: Database,
    private readonly source: Source,
    readonly profiles: readonly ColumnProfile[],
    readonly rows: number,
    /** How the file was read, where that was not plain. */
    readonly notes: readonly string[],
  ) {}

  /** Reads every row, and keeps the columns at `positions`. */
  static async load(
    database: Database,
    source: Source,
    profiles: readonly ColumnProfile[],
    positions: readonly number[],
    onProgress: OnProgress,
  ): Promise<Table> {
    const notes = await source.load(positions, onProgress);
    const rows = Number((await database.texts('SELECT count(*)::VARCHAR FROM cells'))[0]);
    if (rows === 0) throw new LineamentError('bad-input', `${source.name} has column names, but no rows.`);
    return new Table(database, source, profiles, rows, notes);
  }

  readonly column = memoize(async (position: number): Promise<TableColumn> => {
    const profile = this.profiles[position];
    if (!profile) throw new RangeError(`There is no column ${position}.`);
    const encoded = await encodeColumn(this.database, position, this.rows);
    const { column, remarks } = await reconcileSpellings(encoded, profile);
    return { ...column, profile, notes: await this.word(column, remarks) };
  });

  /** Puts remarks into words that point at a line, and never quote it. */
  word({ codes }: EncodedColumn, remarks: readonly Remark[]): Promise<string[]> {
    return Promise.all(
      remarks.map(async ({ code, say }) => say(await this.source.locate(codes.indexOf(code)))),
    );
  }

  /** A column's cleaned cells, from row `start` to just before `end`. */
  cells(position: number, start: number, end: number): Promise<string[]> {
    return this.database.texts(
      `SELECT ${cleanCellSql(sqlColumn(position))} FROM cells WHERE rowid >= ${start} AND rowid < ${end} ORDER BY rowid`,
    );
  }
}
