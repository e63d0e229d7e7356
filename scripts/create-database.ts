import { randomUUID } from 'node:crypto';
import pg from 'pg';

interface ScratchDatabase {
  url: string | undefined;
  drop(): Promise<void>;
}

/** A new database on the server in TEST_DATABASE_URL. Without one there is no URL, which means PGlite. */
export async function createDatabase(): Promise<ScratchDatabase> {
  const server = process.env.TEST_DATABASE_URL;
  if (!server) return { url: undefined, drop: () => Promise.resolve() };
  const name = `lineament_test_${randomUUID().replaceAll('-', '')}`;
  const admin = new pg.Pool({ connectionString: server });
  await admin.query(`CREATE DATABASE ${name}`);
  return {
    url: Object.assign(new URL(server), { pathname: name }).href,
    async drop(): Promise<void> {
      await admin.query(`DROP DATABASE ${name}`);
      await admin.end();
    },
  };
}
