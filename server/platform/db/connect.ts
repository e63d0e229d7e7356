import pg from 'pg';
import { LineamentError, messageOf } from '@/engine/base/errors';
import { EmbeddedPostgres } from './embedded';
import { EmbeddedPool } from './embedded-pool';

export interface Connected {
  /** The one pool of the process. */
  pool: pg.Pool;
  isEmbedded: boolean;
  embedded: EmbeddedPostgres | null;
  close(): Promise<void>;
}

const CONNECT_TIMEOUT_MS = 15_000;
/** `idle_session_timeout` came with it. */
const OLDEST_POSTGRES = 14;

/** Connects to the Postgres at `url`, or else starts the embedded one in `home`. It changes no table. */
export async function connect(home: string, url: string | undefined, ifInUse?: string): Promise<Connected> {
  const embedded = url ? null : await EmbeddedPostgres.start(home, ifInUse);
  const pool = new (embedded ? EmbeddedPool : pg.Pool)({
    // Prisma sends and reads times without a zone. A frozen process must not keep a catalog locked for ever.
    options: '-c TimeZone=UTC -c idle_in_transaction_session_timeout=120s',
    ...(embedded?.poolConfig ?? { connectionString: url, connectionTimeoutMillis: CONNECT_TIMEOUT_MS }),
  });
  // A broken connection fails its query, or is replaced. Unheard, its error would end the process.
  pool.on('error', () => {});
  pool.on('connect', (client) => client.on('error', () => {}));
  const close = async (): Promise<void> => {
    await pool.end();
    await embedded?.stop();
  };

  try {
    const { rows } = await pool.query('SHOW server_version');
    if (Number.parseInt(rows[0].server_version, 10) < OLDEST_POSTGRES)
      throw new Error(`it is older than Postgres ${OLDEST_POSTGRES}`);
  } catch (error) {
    await close();
    throw embedded ? error : unusable(error);
  }
  return { pool, isEmbedded: embedded !== null, embedded, close };
}

export function unusable(error: unknown): LineamentError {
  if (error instanceof LineamentError) return error;
  const cause = messageOf(error) || (error as NodeJS.ErrnoException).code;
  return new LineamentError('unreachable', `The Postgres at DATABASE_URL cannot be used: ${cause}.`);
}
