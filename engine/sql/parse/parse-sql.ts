import { uniqueBy } from '@/engine/util/collections';
import { truncate } from '@/engine/util/prose';
import type { Parsed, Span } from '../syntax';
import { listOf, open, type Reader } from './ast';
import { readStatements } from './read-statements';

/** `parse` of @polyglot-sql/sdk. It is passed in, since it needs a thread with a deep stack. */
export type Parser = (sql: string) => { success: boolean; ast?: unknown; error?: string | null };

const MOST_QUALIFIERS = 200;

export function parseSql(sql: string, parse: Parser): Parsed {
  let result = parse(sql);
  const error = truncate((result.error ?? 'unknown error').replace(/\s+/g, ' '), 200);
  const disguises = result.success ? new Map<string, string>() : disguisesFor(sql, parse);
  if (disguises.size > 0) {
    result = parse(
      [...disguises].reduce(
        (text, [disguise, word]) => text.replace(new RegExp(`\\b${word}\\b`, 'gi'), disguise),
        sql,
      ),
    );
  }
  if (!result.success) return { error };

  const reader: Reader = {
    windows: new Map(),
    spanOf: createSpanConverter(sql),
    reparse(fragment) {
      const [, { where_clause: where }] = open(listOf(parse(`select 1 where ${fragment}`).ast)[0]);
      return where && { where };
    },
  };
  const statements = listOf(result.ast).flatMap((node) => readStatements(node, reader));
  if (disguises.size === 0) return { statements };
  return JSON.parse(
    [...disguises].reduce(
      (json, [disguise, word]) => json.replaceAll(disguise, word),
      JSON.stringify({ statements }),
    ),
  );
}

/**
 * The parser refuses some words that warehouses accept as a table's alias, such as `proc`. This gives each
 * a stand-in that the SQL does not hold, as long as the word so that spans stay true.
 */
function disguisesFor(sql: string, parse: Parser): Map<string, string> {
  const qualifiers = uniqueBy(sql.match(/\b[a-z]{2,20}(?=\.[a-z_"*])/gi) ?? [], (word) => word.toLowerCase());
  const refused = qualifiers
    .slice(0, MOST_QUALIFIERS)
    .filter((word) => !parse(`select 1 from t ${word} where true`).success);
  const disguises = refused.map((word, at): [string, string] => [`q${at}`.padEnd(word.length, '_'), word]);
  return new Map(
    disguises.filter(([disguise, word]) => disguise.length === word.length && !sql.includes(disguise)),
  );
}

function createSpanConverter(sql: string): (start: number, end: number) => Span {
  if (!/[\ud800-\udbff]/.test(sql)) return (start, end) => [start, end];
  const offsets = [0];
  for (const char of sql) offsets.push((offsets.at(-1) ?? 0) + char.length);
  return (start, end) => [offsets[start] ?? start, offsets[end] ?? end];
}
