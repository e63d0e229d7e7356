import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { digestOf } from '@/engine/base/digest';
import { PACKAGE_ROOT } from '@/server/platform/package-root';
import { OFFLINE } from './adapters/duckdb';

/** Builds the demo's tables on first use, from the SQL that dbt compiled, and returns the file. */
export async function demoWarehouse(home: string): Promise<string> {
  const demo = join(PACKAGE_ROOT, 'demo');
  const sql = await readFile(join(demo, 'warehouse.sql'), 'utf8');
  const manifest = JSON.parse(
    await readFile(join(demo, 'catalogs', 'faulty', 'dbt', 'manifest.json'), 'utf8'),
  );
  // DuckDB names a database after its file.
  const fileName = `${Object.values<{ database: string }>(manifest.nodes)[0]?.database}.duckdb`;
  const folder = join(home, 'demo-warehouse', digestOf(sql).slice(0, 12));
  if (existsSync(folder)) return join(folder, fileName);

  await mkdir(dirname(folder), { recursive: true, mode: 0o700 });
  const draft = await mkdtemp(`${folder}-`);
  try {
    const instance = await DuckDBInstance.create(join(draft, fileName), OFFLINE);
    const connection = await instance.connect();
    await connection.run(sql);
    connection.closeSync();
    instance.closeSync();
    await rename(draft, folder);
  } catch (error) {
    // Another request may have built it meanwhile.
    if (!existsSync(folder)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return join(folder, fileName);
}
