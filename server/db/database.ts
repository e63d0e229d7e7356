import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import type { Logger } from 'pino';
import { LineamentError, messageOf } from '@/engine/errors';
import { startEmbeddedPostgres } from './embedded';
import { type Prisma, PrismaClient } from './generated/client';
import { migrate } from './migrate';

export type Db = PrismaClient;
/** Inside a transaction use only this: on PGlite the outer client would wait for the transaction itself. */
export type Transaction = Prisma.TransactionClient;

export interface Database {
  db: Db;
  /** The one pool of the process. */
  pool: pg.Pool;
  isEmbedded: boolean;
  /** Whether this start made it. */
  isNew: boolean;
  close(): Promise<void>;
}

const MINUTE = 60_000;

/** Opens and migrates the Postgres at `url`, or else the embedded one in `home`. */
export async function openDatabase(home: string, url: string | undefined, log: Logger): Promise<Database> {
  const embedded = url ? null : await startEmbeddedPostgres(home);
  const pool = new pg.Pool({
    // Prisma sends and reads times without a zone.
    options: '-c TimeZone=UTC',
    ...(embedded?.poolConfig ?? { connectionString: url, connectionTimeoutMillis: MINUTE / 4 }),
  });
  pool.on('error', ({ message }) => log.error({ cause: message }, 'An idle database connection failed'));
  const close = async (): Promise<void> => {
    await pool.end();
    await embedded?.stop();
  };

  let isNew: boolean;
  try {
    if (embedded) await pool.query("SET TimeZone = 'UTC'");
    isNew = (await migrate(pool)).wasEmpty;
  } catch (error) {
    await close();
    if (error instanceof LineamentError || embedded) throw error;
    const cause = messageOf(error) || (error as NodeJS.ErrnoException).code;
    throw new LineamentError('unreachable', `The Postgres at DATABASE_URL cannot be used: ${cause}.`);
  }
  // With one connection, a transaction may have to wait for a whole scan to be saved.
  const db = new PrismaClient({
    adapter: new PrismaPg(pool),
    transactionOptions: { maxWait: 5 * MINUTE, timeout: 10 * MINUTE },
  });
  return { db, pool, isEmbedded: embedded !== null, isNew, close };
}
