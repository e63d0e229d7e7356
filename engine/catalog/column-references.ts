import { factsOf, parseFieldUrn } from './aspects/urn';
import type { Asset } from './types';

/** A column as somebody typed it. `table` is a URN, the end of a qualified name, or null for a bare name. */
export interface ColumnReference {
  table: string | null;
  path: string;
}

/** The entries of a property that lists columns, as JSON or between commas. A URN keeps its own commas. */
export function entriesOf(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(entriesOf);
  if (typeof value !== 'string') return [];
  const text = value.trim().replace(/^\[(.*)\]$/s, '$1');
  const entries = [''];
  let depth = 0;
  for (const char of text) {
    depth += Number(char === '(') - Number(char === ')');
    if (depth <= 0 && /[,;\n]/.test(char)) entries.push('');
    else entries[entries.length - 1] += char;
  }
  return entries.map((entry) => entry.trim().replace(/^(["'])(.*)\1$/s, '$2')).filter(Boolean);
}

/** Each way to read an entry, likeliest first: a dot may end the table's name, or enter a struct. */
export function readingsOf(entry: string): ColumnReference[] {
  const field = parseFieldUrn(entry);
  if (field) return [{ table: field.parent, path: field.path }];
  const splits = [...entry.matchAll(/\./g)].map(({ index }) => ({
    table: entry.slice(0, index),
    path: entry.slice(index + 1),
  }));
  return [...splits.reverse(), { table: null, path: entry }];
}

/** Whether a URN, a name or the end of a qualified name stands for the asset. */
export function isCalled(asset: Asset, reference: string): boolean {
  const wanted = reference.toLowerCase();
  return (
    asset.name.toLowerCase() === wanted ||
    [asset.urn, ...asset.aliases].some((urn) => {
      const name = factsOf(urn).name.toLowerCase();
      return (
        urn === reference || name === wanted || name.endsWith(`.${wanted}`) || name.endsWith(`/${wanted}`)
      );
    })
  );
}
