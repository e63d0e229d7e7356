import { EventEmitter, once } from 'node:events';
import pg from 'pg';
import { openPastReader, type PastReader } from './past-reader';

/** How long a transaction works before it lets readers in, and how long they may then keep it waiting. */
const SLICE_MS = 20;
const TURN_MS = 60;
/** A request's next query comes about this soon after the last one's answer. */
const LINGER_MS = 8;

interface Read {
  query: pg.QueryConfig;
  answer(result: pg.QueryResult): void;
  isAnswered: boolean;
}

/** The embedded database's one connection, which a long transaction can share with those who only read. */
export class EmbeddedPool extends pg.Pool {
  private readonly waiting = new Set<Read>();
  private readonly arrivals = new EventEmitter<{ read: [] }>();
  private inUse: pg.PoolClient | null = null;

  constructor(config: pg.PoolConfig) {
    super(config);
    this.on('acquire', (client) => {
      this.inUse = client;
    });
  }

  override query = ((query: string | pg.QueryConfig, values?: unknown[]) =>
    typeof query !== 'string' && /^\s*(SELECT|WITH)\b/.test(query.text)
      ? this.read(query)
      : super.query(query, values)) as pg.Pool['query'];

  /**
   * For the transaction that has just taken the connection. It awaits the result before each of its statements.
   * Readers then see the data as it was before it, as they would on a server.
   */
  async share(): Promise<() => Promise<void>> {
    const readPast = await openPastReader(this.inUse as pg.PoolClient);
    let sliceEnd = 0;
    return async () => {
      if (performance.now() < sliceEnd) return;
      if (this.waiting.size > 0) await this.answerWaiting(readPast);
      sliceEnd = performance.now() + SLICE_MS;
    };
  }

  private async answerWaiting(readPast: PastReader): Promise<void> {
    const turnEnd = performance.now() + TURN_MS;
    for (const read of this.waiting) {
      this.waiting.delete(read);
      const result = await readPast(read.query);
      if (result) read.answer(result);
      read.isAnswered = result !== null;
      if (performance.now() > turnEnd) return;
      if (this.waiting.size === 0)
        await once(this.arrivals, 'read', { signal: AbortSignal.timeout(LINGER_MS) }).catch(() => {});
    }
  }

  /** It queues for the connection like any query, in case nobody answers it sooner. */
  private read(query: pg.QueryConfig): Promise<pg.QueryResult> {
    return new Promise((answer, fail) => {
      const read = { query, answer, isAnswered: false };
      this.waiting.add(read);
      this.arrivals.emit('read');
      this.connect()
        .finally(() => this.waiting.delete(read))
        .then(async (client) => {
          try {
            if (!read.isAnswered) answer(await client.query(query));
          } finally {
            client.release();
          }
        })
        .catch(fail);
    });
  }
}
