import type { FileFormat } from '../files/format';
import type { OnProgress } from '../progress';

/** A file whose columns are known, and whose rows have not been read yet. */
export interface Source {
  name: string;
  format: FileFormat;
  headers: string[];
  /** Null for a format without lines. */
  headerLine: number | null;
  /** The first rows. */
  sample: string[][];
  /** Creates the table `cells`, as text and in the file's order. Returns notes on how the file was read. */
  load(positions: readonly number[], onProgress: OnProgress): Promise<string[]>;
  /** Says where a row is, as "line 7". Rows count from 0. */
  locate(row: number): Promise<string>;
}
