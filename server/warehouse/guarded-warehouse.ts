import { setTimeout as sleep } from 'node:timers/promises';
import { LineamentError } from '@/engine/base/errors';
import { count } from '@/engine/base/prose';
import type { Counter } from '@/engine/risk/warehouse/compare-fixes';
import { readCounts } from '@/engine/risk/warehouse/counts';
import type { Subject } from '@/engine/risk/warehouse/question';
import type { SqlChecker } from '@/server/sources/sql/sql-checker';
import type { Adapter } from './adapters/adapter';
import type { WarehouseAddress } from './address';

const CLOSING_MS = 2_000;

export interface WarehouseOptions {
  /** The data folder, which holds the demo's warehouse. */
  home: string;
  timeoutSeconds: number;
  checker: SqlChecker;
  signal?: AbortSignal;
}

/** Throws unless the query is a histogram of group sizes over this table's own columns. */
export async function admit(checker: SqlChecker, sql: string, { table, grammar }: Subject): Promise<void> {
  const identifiers = table.columns.filter(({ isIdentifier }) => isIdentifier).map(({ name }) => name);
  const refusal = await checker.guard(sql, { grammar, identifiers });
  if (refusal !== null) throw new LineamentError('refused', `The guard refused the query. ${refusal}`);
}

/** The only way to a warehouse: a query passes the guard before it is sent, and only whole numbers come back. */
export class GuardedWarehouse {
  private adapter: Promise<Adapter> | null = null;

  /** It connects with its first admitted query. */
  constructor(
    private readonly address: WarehouseAddress,
    private readonly options: WarehouseOptions,
  ) {}

  counterFor(subject: Subject): Counter {
    return async (sql, asked) => {
      await admit(this.options.checker, sql, subject);
      return readCounts(await this.run(sql), asked);
    };
  }

  /** It waits only a moment for a warehouse that has stopped answering. */
  async close(): Promise<void> {
    const closing = this.adapter?.then((adapter) => adapter.close()).catch(() => {});
    this.adapter = null;
    await Promise.race([closing, sleep(CLOSING_MS, undefined, { ref: false })]);
  }

  private async run(sql: string): Promise<unknown[][]> {
    const { timeoutSeconds, signal } = this.options;
    signal?.throwIfAborted();
    const query = new AbortController();
    const stopped = new Promise<never>((_, reject) =>
      query.signal.addEventListener('abort', () => reject(query.signal.reason)),
    );
    const late = `The warehouse gave no answer within ${count(timeoutSeconds, 'second')}. The policy's warehouse.timeoutSeconds sets that.`;
    const timer = setTimeout(
      () => query.abort(new LineamentError('unreachable', late)),
      timeoutSeconds * 1000,
    );
    const cancel = (): void => query.abort(new LineamentError('conflict', 'The measurement was cancelled.'));
    signal?.addEventListener('abort', cancel);
    this.adapter ??= this.open();
    const opening = this.adapter;
    const rows = opening.then((adapter) => (query.signal.aborted ? [] : adapter.run(sql, query.signal)));
    try {
      return await Promise.race([stopped, rows]);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
      if (query.signal.aborted) {
        // A cancelled query may leave its connection unusable, so that is closed once the query lets go of it.
        this.adapter = null;
        rows
          .catch(() => {})
          .then(async () => (await opening).close())
          .catch(() => {});
      }
    }
  }

  /** Each driver is loaded when it is needed. */
  private async open(): Promise<Adapter> {
    const { address } = this;
    // Longer than our own, so that ours is the time-out that is reported.
    const timeoutMs = this.options.timeoutSeconds * 1000 + 250;
    switch (address.kind) {
      case 'postgres':
        return (await import('./adapters/postgres')).openPostgres(address.url.href, timeoutMs);
      case 'snowflake':
        return (await import('./adapters/snowflake')).openSnowflake(address.url, timeoutMs);
      default: {
        const path =
          address.kind === 'duckdb'
            ? address.path
            : await (await import('./demo-warehouse')).demoWarehouse(this.options.home);
        return (await import('./adapters/duckdb')).openDuckDb(path);
      }
    }
  }
}
