import { truncate } from '@/engine/util/prose';
import type { Parsed, Statement } from '../syntax';
import { listOf, open, type Reader } from './ast';
import { readStatements } from './read-statements';
import { repair } from './repair';

/** `parse` of @polyglot-sql/sdk. It is passed in, since it needs a thread with a deep stack. */
export type Parser = (sql: string) => { success: boolean; ast?: unknown; error?: string | null };

export function parseSql(sql: string, parse: Parser): Parsed {
  const result = parse(sql);
  if (result.success) return { statements: readTree(result.ast, createUnitCounter(sql), parse) };

  const { text, originOf, restoreNames } = repair(sql, (probe) => parse(probe).success);
  const retried = text === sql ? result : parse(text);
  if (!retried.success)
    return { error: truncate((result.error ?? 'unknown error').replace(/\s+/g, ' '), 200) };
  const unitsBefore = createUnitCounter(text);
  return { statements: restoreNames(readTree(retried.ast, (at) => originOf(unitsBefore(at)), parse)) };
}

function readTree(ast: unknown, positionOf: (codePoints: number) => number, parse: Parser): Statement[] {
  const reader: Reader = {
    windows: new Map(),
    spanOf: (start, end) => [positionOf(start), positionOf(end)],
    reparse(fragment) {
      const [, { where_clause: where }] = open(listOf(parse(`select 1 where ${fragment}`).ast)[0]);
      return where && { where };
    },
  };
  return listOf(ast).flatMap((node) => readStatements(node, reader));
}

/** The parser counts code points, and JavaScript counts UTF-16 units. */
function createUnitCounter(sql: string): (codePoints: number) => number {
  if (!/[\ud800-\udbff]/.test(sql)) return (codePoints) => codePoints;
  const offsets = [0];
  for (const char of sql) offsets.push((offsets.at(-1) ?? 0) + char.length);
  return (codePoints) => offsets[codePoints] ?? codePoints;
}
