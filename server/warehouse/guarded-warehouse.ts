import { setTimeout as sleep } from 'node:timers/promises';
import { LineamentError } from '@/engine/base/errors';
import { count } from '@/engine/base/prose';
import type { Counter } from '@/engine/risk/warehouse/compare-fixes';
import { readCounts } from '@/engine/risk/warehouse/counts';
import type { Subject } from '@/engine/risk/warehouse/question';
import type { SqlChecker } from '@/server/sources/sql/sql-checker';
import { type Connection, failure } from './adapters/adapter';
import type { WarehouseAddress } from './address';

const CLOSING_MS = 2_000;
const LOGIN_MS = 30_000;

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
  private connection: Promise<Connection> | null = null;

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
    const closing = this.connection?.then((connection) => connection.close()).catch(() => {});
    this.connection = null;
    await Promise.race([closing, sleep(CLOSING_MS, undefined, { ref: false })]);
  }

  private async run(sql: string): Promise<unknown[][]> {
    const { home, timeoutSeconds, signal } = this.options;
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
    // Longer than our own, so that ours is the time-out that is reported.
    this.connection ??= this.address.connect({ home, timeoutMs: timeoutSeconds * 1000 + 250 });
    const opening = this.connection;
    const rows = opening.then((connection) =>
      query.signal.aborted ? [] : connection.run(sql, query.signal),
    );
    try {
      return await Promise.race([stopped, rows]);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
      if (query.signal.aborted) {
        // A cancelled query may leave its connection unusable, so that is closed once the query lets go of it.
        this.connection = null;
        rows
          .catch(() => {})
          .then(async () => (await opening).close())
          .catch(() => {});
      }
    }
  }
}

/** Logs in and out again, with no query. It throws if the warehouse cannot be reached or opened. */
export async function tryLogin(address: WarehouseAddress, home: string): Promise<void> {
  const closed = address.connect({ home, timeoutMs: LOGIN_MS }).then((connection) => connection.close());
  // Not every driver's time-out covers its login.
  const late = sleep(LOGIN_MS, undefined, { ref: false }).then(() => Promise.reject(failure('unreachable')));
  await Promise.race([closed, late]);
}
