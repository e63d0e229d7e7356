import { isPresent } from '@/engine/base/collections';
import { truncate } from '@/engine/base/prose';
import { dialectNamed } from '../dialects';
import { readStatement } from '../statements/read-statement';
import { type Namespace, namespaceAfter } from '../statements/read-use';
import { splitScript } from '../statements/split-script';
import { type Parsed, type Statement, unreadable } from '../syntax';
import { findStrays } from './find-strays';
import { FragmentReader } from './fragment-reader';
import { isWritten, SqlSyntaxError } from './token-lists';

/** `parse` of @polyglot-sql/sdk. It is passed in, since it needs a thread with a deep stack. */
export type Parser = (sql: string) => {
  success: boolean;
  ast?: unknown;
  error?: string | null;
  errorStart?: number;
};

/**
 * The parser is given only queries and expressions. What surrounds them differs too much between warehouses,
 * and is read from the tokens. So a statement that cannot be read costs nothing but itself.
 */
export function parseSql(sql: string, grammar: string, parse: Parser): Parsed {
  const dialect = dialectNamed(grammar);
  const steps = splitScript(sql, dialect);
  const variables = new Set<string>();
  const statements: Statement[] = [];
  let chosen: Namespace = {};
  for (const { tokens, isConditional } of steps) {
    chosen = namespaceAfter(tokens, chosen, dialect);
    const namespace = [chosen.database, chosen.schema].filter(isPresent);
    const reader = new FragmentReader(dialect, parse);
    try {
      const read = readStatement(tokens, { reader, variables });
      const strays = read.length > 0 ? findStrays(tokens, read, reader) : [];
      for (const { target, ...statement } of read) {
        statements.push({
          ...statement,
          target: target && isConditional ? { ...target, isConditional } : target,
          ...(strays.length > 0 && { strays }),
          ...(namespace.length > 0 && { namespace }),
        });
      }
    } catch (error) {
      if (!(error instanceof SqlSyntaxError)) throw error;
      const { message, token } = error;
      const where = token
        ? ` at ${placeOf(token.span[0], sql)}, near ${truncate(token.text.replace(/\s+/g, ' '), 40)}`
        : '';
      if (steps.length === 1) return { error: message + where };
      const start = placeOf(tokens.find(isWritten)?.span[0] ?? 0, sql).split(',')[0];
      statements.push({
        query: unreadable(`the statement that starts on ${start}: ${message}${where}`),
        target: null,
        isIdle: true,
      });
    }
  }
  return { statements };
}

function placeOf(position: number, sql: string): string {
  const lines = sql.slice(0, Math.max(position, 0)).split('\n');
  return `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}
