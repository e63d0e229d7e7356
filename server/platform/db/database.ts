import { PrismaPg } from '@prisma/adapter-pg';
import type { Pool } from 'pg';
import { type Connected, connect, unusable } from './connect';
import { stampFolder } from './data-folder';
import { type Prisma, PrismaClient } from './generated/client';
import { migrate } from './migrate';

export type Db = PrismaClient;
/** Inside a transaction use only this: on PGlite the outer client would wait for the transaction itself. */
export type Transaction = Prisma.TransactionClient;

export interface Database extends Connected {
  db: Db;
}

const MINUTE = 60_000;

/** Opens and migrates the Postgres at `url`, or else the embedded one in `home`. */
export async function openDatabase(home: string, url: string | undefined): Promise<Database> {
  const connected = await connect(home, url);
  try {
    await migrate(connected.pool);
    if (connected.isEmbedded) await stampFolder(home);
  } catch (error) {
    await connected.close();
    throw connected.isEmbedded ? error : unusable(error);
  }
  return { ...connected, db: clientOf(connected.pool) };
}

export function clientOf(pool: Pool): Db {
  // With one connection, a transaction may have to wait for a whole scan to be saved.
  return new PrismaClient({
    adapter: new PrismaPg(pool),
    transactionOptions: { maxWait: 5 * MINUTE, timeout: 10 * MINUTE },
  });
}
