import { setTimeout as sleep } from 'node:timers/promises';
import { LineamentError } from '@/engine/base/errors';
import { count } from '@/engine/base/prose';
import { type CombinationsQuery, readCombinations } from '@/engine/risk/warehouse/combinations';
import { type Cost, describeCost, isOverCap } from '@/engine/risk/warehouse/cost';
import { type CountRow, readCounts } from '@/engine/risk/warehouse/counts';
import { probeSql } from '@/engine/risk/warehouse/histogram-sql';
import { relationSql, type Subject } from '@/engine/risk/warehouse/question';
import type { SqlChecker } from '@/server/sources/sql/sql-checker';
import { type Connection, failure, type QueryLimits } from './adapters/adapter';
import type { WarehouseAddress } from './address';

const CLOSING_MS = 2_000;
const LOGIN_MS = 30_000;
const MAX_QUERY_SECONDS = 3_600;

export interface WarehouseOptions {
  /** The data folder, which holds the demo's warehouse. */
  home: string;
  timeoutSeconds: number;
  maxGigabytes: number;
  checker: SqlChecker;
  signal?: AbortSignal;
  /** Told what a dry run found, before the query runs. */
  onEstimate?(cost: Cost): void;
}

type Place = Pick<Subject, 'table' | 'grammar' | 'relation'>;

/** Throws unless the query is a histogram of group sizes over this table's own columns, or reads no row. */
export async function admit(checker: SqlChecker, sql: string, { table, grammar }: Place): Promise<void> {
  const identifiers = table.columns.filter(({ isIdentifier }) => isIdentifier).map(({ name }) => name);
  const refusal = await checker.guard(sql, { grammar, identifiers });
  if (refusal !== null) throw new LineamentError('refused', `The guard refused the query. ${refusal}`);
}

/** The only way to a warehouse: a query passes the guard before it is sent, and only whole numbers come back. */
export class GuardedWarehouse {
  private connection: Promise<Connection> | null = null;
  /** Connections whose queries are being cancelled. */
  private readonly abandoned: Promise<unknown>[] = [];

  /** It connects with its first admitted query. */
  constructor(
    private readonly address: WarehouseAddress,
    private readonly options: WarehouseOptions,
  ) {}

  async count(subject: Subject, sql: string): Promise<CountRow[]> {
    return readCounts(await this.run(subject, sql, this.options.timeoutSeconds), subject);
  }

  async countCombinations(subject: Subject, query: CombinationsQuery): Promise<CountRow[][]> {
    const seconds = Math.min(this.options.timeoutSeconds * query.combinations, MAX_QUERY_SECONDS);
    return readCombinations(await this.run(subject, query.sql, seconds), query);
  }

  /** Throws unless the table is there and may be read. It reads no row. */
  async find(place: Place): Promise<void> {
    await this.run(place, probeSql(relationSql(place)), this.options.timeoutSeconds);
  }

  /** Null where the warehouse does not bill by bytes. */
  async estimate(subject: Place, sql: string): Promise<Cost | null> {
    await admit(this.options.checker, sql, subject);
    if (!this.address.billsByBytes) return null;
    return this.within(this.options.timeoutSeconds, async (connection, limits) => ({
      bytes: (await connection.estimate?.(sql, limits)) ?? null,
      maxBytes: limits.maxBytes,
    }));
  }

  /** It waits only a moment for a warehouse that has stopped answering, or to send a cancellation. */
  async close(): Promise<void> {
    const closing = this.connection?.then((connection) => connection.close());
    this.connection = null;
    const ended = Promise.allSettled([closing, ...this.abandoned]);
    await Promise.race([ended, sleep(CLOSING_MS, undefined, { ref: false })]);
  }

  private async run(subject: Place, sql: string, seconds: number): Promise<unknown[][]> {
    // This is also where the query passes the guard.
    const cost = await this.estimate(subject, sql);
    if (cost && isOverCap(cost)) throw new LineamentError('bad-input', describeCost(cost));
    if (cost) this.options.onEstimate?.(cost);
    return this.within(seconds, (connection, limits) => connection.run(sql, limits));
  }

  private async within<Result>(
    seconds: number,
    task: (connection: Connection, limits: QueryLimits) => Promise<Result>,
  ): Promise<Result> {
    const { home, timeoutSeconds, maxGigabytes, signal } = this.options;
    signal?.throwIfAborted();
    const query = new AbortController();
    const stopped = new Promise<never>((_, reject) =>
      query.signal.addEventListener('abort', () => reject(query.signal.reason)),
    );
    const late = `The warehouse gave no answer within ${count(seconds, 'second')}. The policy's warehouse.timeoutSeconds sets that.`;
    const timer = setTimeout(() => query.abort(new LineamentError('unreachable', late)), seconds * 1000);
    const cancel = (): void => query.abort(new LineamentError('conflict', 'The measurement was cancelled.'));
    signal?.addEventListener('abort', cancel);
    // Longer than our own, so that ours is the time-out that is reported.
    const later = (own: number): number => own * 1000 + 250;
    const limits = {
      signal: query.signal,
      timeoutMs: later(seconds),
      maxBytes: Math.round(maxGigabytes * 1e9),
    };
    this.connection ??= this.address.connect({ home, timeoutMs: later(timeoutSeconds) });
    const opening = this.connection;
    const answer = opening.then((connection) => (query.signal.aborted ? stopped : task(connection, limits)));
    try {
      return await Promise.race([stopped, answer]);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
      if (query.signal.aborted) {
        // A cancelled query may leave its connection unusable, so that is closed once the query lets go of it.
        this.connection = null;
        const letGo = Promise.allSettled([answer]);
        this.abandoned.push(letGo.then(async () => (await opening).close()).catch(() => {}));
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
