import { createRequire } from 'node:module';
import { parentPort } from 'node:worker_threads';
import type * as Polyglot from '@polyglot-sql/sdk';
import { parseSql } from '@/engine/sql/parse/parse-sql';

export interface SqlRequest {
  text: string;
  grammar: string;
}

// Its CommonJS build reads the WebAssembly from disk. The other patches `fetch` to do so, and starts slower.
const { init, parse }: typeof Polyglot = createRequire(import.meta.url)('@polyglot-sql/sdk');
await init();

// Replies are JSON text, which is what the cache stores and is quicker to pass than a deep tree.
parentPort?.on('message', (requests: SqlRequest[]) => {
  for (const { text, grammar } of requests) {
    const parsed = parseSql(text, (sql) => {
      const result = parse(sql, grammar as Polyglot.Dialect);
      // After a trap the parser's memory cannot be trusted, so the thread ends and another takes over.
      if (result.error?.startsWith('WASM ')) throw new Error(result.error);
      return result;
    });
    parentPort?.postMessage(JSON.stringify(parsed));
  }
});
parentPort?.postMessage('ready');
