import { truncate } from '@/engine/util/prose';
import type { Parsed, Span } from '../syntax';
import { listOf, open, type Reader } from './ast';
import { readStatements } from './read-statements';

/** `parse` of @polyglot-sql/sdk. It is passed in, since it needs a thread with a deep stack. */
export type Parser = (sql: string) => { success: boolean; ast?: unknown; error?: string | null };

const MOST_DISGUISES = 3;

export function parseSql(sql: string, parse: Parser): Parsed {
  const disguises = new Map<string, string>();
  let text = sql;
  let result = parse(text);
  const firstError = result.error ?? 'unknown error';
  while (!result.success) {
    const word = disguises.size < MOST_DISGUISES ? refusedAlias(result.error ?? '', text) : undefined;
    const disguise = word && disguiseFor(word, text);
    if (!word || !disguise) return { error: truncate(firstError.replace(/\s+/g, ' '), 200) };
    disguises.set(disguise, word);
    text = text.replace(new RegExp(`\\b${word}\\b`, 'gi'), disguise);
    result = parse(text);
  }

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

/** The parser refuses some words that warehouses accept as a table's alias, such as `proc`. */
function refusedAlias(error: string, sql: string): string | undefined {
  const word = /\('(\w+)'\)/.exec(error)?.[1];
  return word && new RegExp(`\\b${word}\\.[\\w"*]`, 'i').test(sql) ? word : undefined;
}

/** A name that the SQL does not hold, as long as the word, so that spans stay true. */
function disguiseFor(word: string, sql: string): string | undefined {
  return [...'0123456789']
    .map((digit) => `q${digit}`.padEnd(word.length, '_'))
    .find((name) => name.length === word.length && !sql.includes(name));
}

function createSpanConverter(sql: string): (start: number, end: number) => Span {
  if (!/[\ud800-\udbff]/.test(sql)) return (start, end) => [start, end];
  const offsets = [0];
  for (const char of sql) offsets.push((offsets.at(-1) ?? 0) + char.length);
  return (start, end) => [offsets[start] ?? start, offsets[end] ?? end];
}
