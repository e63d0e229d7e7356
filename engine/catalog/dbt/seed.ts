import { isRecord } from '@/engine/base/collections';
import { digestOf } from '@/engine/base/digest';
import type { Span } from '@/engine/sql/syntax';
import type { ManifestNode } from './project-manifest';

/** In the order in which dbt tries them. */
const VALUE_TYPES: [RegExp, string][] = [
  [/^[-+]?\d+$/, 'integer'],
  [/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i, 'float8'],
  [/^\d{4}-\d\d-\d\d$/, 'date'],
  [/^\d{4}-\d\d-\d\d([ T]\d\d:\d\d\S*)?$/, 'timestamp'],
  [/^(true|false)$/i, 'boolean'],
];

export interface SeedColumn {
  name: string;
  type: string | null;
}

/** Whether this is the file that dbt saw. It keeps no checksum of one over a megabyte. */
export function isSeedFile({ checksum }: ManifestNode, csv: string): boolean {
  // Python takes a byte order mark for text, and `trim` does not.
  const stripped = csv.replace(/^[ \t\r\n]+/, '').trimEnd();
  const forms = [stripped, stripped.replaceAll('\r\n', '\n'), csv];
  return checksum?.name === 'path' || forms.some((form) => digestOf(form) === checksum?.checksum);
}

/** A seed's columns, with the types that it is given or that its values suggest. */
export function seedColumnsOf({ config }: ManifestNode, csv: string): SeedColumn[] {
  const delimiter = typeof config?.delimiter === 'string' ? config.delimiter : ',';
  const [header = [], ...rows] = [...rowsOf(csv, csv.startsWith('\ufeff') ? 1 : 0, delimiter)];
  const stated = new Map(Object.entries(isRecord(config?.column_types) ? config.column_types : {}));
  return header.map((span, at) => {
    const name = unquote(csv.slice(...span));
    const values = rows
      .map((cells) => unquote(csv.slice(...(cells[at] ?? [0, 0]))))
      .filter((value) => !/^(null)?$/i.test(value));
    const guess =
      VALUE_TYPES.find(([pattern]) => values.every((value) => pattern.test(value)))?.[1] ?? 'text';
    return { name, type: String(stated.get(name) ?? (values.length > 0 ? guess : '')) || null };
  });
}

export function headerOf(csv: string): string[] {
  return (rowsOf(csv, 0, ',').next().value ?? []).map((span) => unquote(csv.slice(...span)));
}

/** Where each cell of each row lies. */
export function* rowsOf(csv: string, start: number, delimiter: string): Generator<Span[], undefined> {
  const mark = `\\u{${delimiter.codePointAt(0)?.toString(16) ?? '2c'}}`;
  const cell = new RegExp(`((?:"[^"]*")*[^${mark}\\r\\n]*)(${mark}|\\r\\n?|\\n|$)`, 'uy');
  let cells: Span[] = [];
  for (let at = start; at < csv.length || cells.length > 0; at = cell.lastIndex) {
    const [, text = '', end] = Object.assign(cell, { lastIndex: at }).exec(csv) ?? [];
    cells.push([at, at + text.length]);
    if (end === delimiter) continue;
    yield cells;
    cells = [];
  }
}

export const unquote = (cell: string): string =>
  cell
    .trim()
    .replace(/^"(.*)"$/s, '$1')
    .replaceAll('""', '"');
