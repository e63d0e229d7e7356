/** What a person says about a file, in place of what would be detected. */
export interface Reading {
  encoding?: string;
  delimiter?: string;
  sheet?: string;
}

export interface CsvFormat {
  kind: 'csv';
  encoding: string;
  hasBom: boolean;
  delimiter: string;
  /** Whether the file starts with Excel's `sep=` line. */
  hasSeparatorLine: boolean;
}

export type CellType = 'number' | 'date' | 'boolean';

export interface WorkbookFormat {
  kind: 'workbook';
  sheet: string;
  /** What each column holds besides text. It is complete once the rows have been read. */
  cellTypes: Set<CellType>[];
  /** Each column's number format, such as `0.0%`. */
  numberFormats: (string | undefined)[];
}

/** How a file was saved, which is how its mitigated copy is saved. */
export type FileFormat = CsvFormat | WorkbookFormat;

export const PLAIN_CSV: CsvFormat = {
  kind: 'csv',
  encoding: 'utf-8',
  hasBom: false,
  delimiter: ',',
  hasSeparatorLine: false,
};

/** The encodings that spreadsheets save in. These are detected; the command line can state any other. */
export const ENCODINGS: Record<string, string> = {
  'utf-8': 'UTF-8',
  'utf-16-le': 'UTF-16',
  'utf-16-be': 'UTF-16, big-endian',
  'windows-1252': 'Windows-1252 (Western European)',
  'windows-1250': 'Windows-1250 (Central European)',
  'windows-1251': 'Windows-1251 (Cyrillic)',
  'windows-1253': 'Windows-1253 (Greek)',
  'windows-1254': 'Windows-1254 (Turkish)',
  'windows-1255': 'Windows-1255 (Hebrew)',
  'windows-1256': 'Windows-1256 (Arabic)',
  'windows-1257': 'Windows-1257 (Baltic)',
  cp932: 'Shift JIS (Japanese)',
  cp949: 'Windows-949 (Korean)',
  gb18030: 'GB 18030 (Simplified Chinese)',
};

export const DELIMITERS: Record<string, string> = {
  ',': 'Comma',
  ';': 'Semicolon',
  '\t': 'Tab',
  '|': 'Pipe',
};

export function isUnicode(encoding: string): boolean {
  return /^(utf|ucs)/.test(encoding);
}
