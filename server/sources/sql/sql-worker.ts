import { createRequire } from 'node:module';
import { parentPort } from 'node:worker_threads';
import type * as Polyglot from '@polyglot-sql/sdk';
import { type GuardRules, guard } from '@/engine/risk/warehouse/guard';
import { type Parser, parseSql } from '@/engine/sql/parse/parse-sql';

export interface SqlRequest {
  text: string;
  grammar: string;
  /** Asks whether the guard admits it, in place of its tree. */
  guard?: Omit<GuardRules, 'grammar'>;
}

// Its CommonJS build reads the WebAssembly from disk. The other patches `fetch` to do so, and starts slower.
const { init, parse }: typeof Polyglot = createRequire(import.meta.url)('@polyglot-sql/sdk');
await init();
// A panic of the parser would print the SQL that caused it. It also comes back as an error.
console.error = () => {};

// Replies are JSON text, which is what the cache stores and is quicker to pass than a deep tree.
parentPort?.on('message', ({ text, grammar, guard: rules }: SqlRequest) => {
  const read: Parser = (sql) => {
    const result = parse(sql, grammar as Polyglot.Dialect);
    // After a trap the parser's memory cannot be trusted, so the thread ends and another takes over.
    if (result.error?.startsWith('WASM ')) throw new Error(result.error);
    return result;
  };
  const answer = rules
    ? { refusal: guard(text, { ...rules, grammar }, read) }
    : parseSql(text, grammar, read);
  parentPort?.postMessage(JSON.stringify(answer));
});
parentPort?.postMessage('ready');
