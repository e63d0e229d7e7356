import { EventEmitter } from 'node:events';
import { rmSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { PoolConfig } from 'pg';
import { LineamentError } from '@/engine/base/errors';
import { explainFileError } from '@/server/platform/file-errors';
import { checkFolder, DATABASE_FOLDER } from './data-folder';
import { type DatabaseThread, startDatabaseThread } from './database-thread';
import type { DatabasePaths } from './database-worker';
import { lockFolder } from './folder-lock';

const FIRST_RESTART_MS = 250;
const MAX_RESTART_MS = 4_000;

interface Events {
  /** Once for each outage, however many attempts it takes to open the database again. */
  lost: [failure: LineamentError];
  recovered: [];
}

/**
 * Runs PGlite on its own thread, behind a socket that only this account can reach. A thread that crashes, as on
 * a full disk, is replaced as soon as one will start. Until then every query fails at once, with the cause.
 */
export class EmbeddedPostgres extends EventEmitter<Events> {
  /** Why it is down, while it is. */
  private failure: LineamentError | null = null;
  private thread: DatabaseThread;
  private connection: Socket | null = null;
  private readonly stopping = new AbortController();

  private constructor(
    private readonly paths: DatabasePaths,
    private readonly unlock: () => void,
  ) {
    super();
    this.thread = this.startThread();
  }

  static async start(home: string, ifInUse?: string): Promise<EmbeddedPostgres> {
    checkFolder(home);
    const unlock = lockFolder(home, ifInUse);
    // Not in the data folder, since a socket's path is limited to about a hundred bytes.
    const socketFolder = await mkdtemp(join(tmpdir(), 'lineament-')).catch((error) => {
      unlock();
      return explainFileError(tmpdir(), error);
    });
    const dataDir = join(home, DATABASE_FOLDER);
    const paths = { dataDir, draft: `${dataDir}.new`, socketPath: join(socketFolder, '.s.PGSQL.5432') };
    const postgres = new EmbeddedPostgres(paths, unlock);
    if (!(await postgres.thread.isReady) && !postgres.failure) postgres.thread = postgres.startThread();
    if (!(await postgres.thread.isReady)) {
      await postgres.stop();
      throw postgres.failure;
    }
    void postgres.restartAfterCrashes();
    return postgres;
  }

  get poolConfig(): PoolConfig {
    return {
      host: dirname(this.paths.socketPath),
      port: 5432,
      user: 'postgres',
      database: 'postgres',
      ssl: false,
      // PGlite has one session. A second connection would receive the first one's results.
      max: 1,
      idleTimeoutMillis: 0,
      stream: () => this.newConnection(),
    };
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.thread.close();
    for (const folder of [this.paths.draft, dirname(this.paths.socketPath)])
      rmSync(folder, { recursive: true, force: true });
    this.unlock();
  }

  private newConnection(): Socket {
    const connection = new Socket();
    const { failure } = this;
    if (failure) connection.connect = () => connection.destroy(failure);
    this.connection = connection;
    return connection;
  }

  private startThread(): DatabaseThread {
    return startDatabaseThread(this.paths, (cause) => {
      const wasUp = this.failure === null;
      this.failure = new LineamentError(
        'unavailable',
        `The database in ${this.paths.dataDir} cannot be used: ${cause}.`,
      );
      this.connection?.destroy(this.failure);
      if (wasUp) this.emit('lost', this.failure);
    });
  }

  private async restartAfterCrashes(): Promise<void> {
    const { signal } = this.stopping;
    let pauseMs = FIRST_RESTART_MS;
    while (true) {
      await this.thread.ended;
      await sleep(pauseMs, undefined, { signal }).catch(() => {});
      if (signal.aborted) return;
      this.thread = this.startThread();
      const isReady = await this.thread.isReady;
      pauseMs = isReady ? FIRST_RESTART_MS : Math.min(pauseMs * 2, MAX_RESTART_MS);
      if (!isReady || signal.aborted) continue;
      this.failure = null;
      this.emit('recovered');
    }
  }
}
