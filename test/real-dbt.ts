import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { DuckDBInstance } from '@duckdb/node-api';
import { stringify } from 'yaml';
import { DEMO_FOLDER } from '@/demo/artifacts';
import { pythonEnvironment } from '@/scripts/python-environment';
import { openSources } from '@/server/sources/open-sources';
import { readSources } from '@/server/sources/read-sources';
import { createScratch } from './scratch';
import { catalogOfStore } from './sql';

/** One process runs all the commands, since starting dbt takes longer than a small project does. */
const RUNNER = `
import json, sys
from dbt.cli.main import dbtRunner
failed = []
for command in json.loads(sys.argv[1]):
    run = dbtRunner().invoke([*command, "--log-level", "none", "--log-level-file", "none"])
    assert not run.exception, run.exception
    failed += [each.node.name for each in getattr(run.result, "results", []) if each.status in ("error", "fail")]
print(json.dumps(failed))`;

function postgresOutput(url) {
  const { hostname, port, username, password, pathname, searchParams } = new URL(url);
  const [user, secret] = [username, password].map(decodeURIComponent);
  const server = { host: searchParams.get('host') ?? hostname, port: Number(port || 5432) };
  return { type: 'postgres', ...server, user, password: secret, dbname: pathname.slice(1), schema: 'main' };
}

/** A dbt project in a temporary folder, on DuckDB or on the Postgres at a URL. A file that is not text is written as YAML. */
export async function createDbtProject(files, postgresUrl) {
  const { folder, remove } = createScratch();
  const warehouse = join(folder, 'shop.duckdb');
  const bin = postgresUrl
    ? await pythonEnvironment('dbt-postgres', join(import.meta.dirname, 'dbt-postgres', 'requirements.txt'))
    : await pythonEnvironment('dbt', join(DEMO_FOLDER, 'requirements.txt'));
  const dev = postgresUrl ? postgresOutput(postgresUrl) : { type: 'duckdb', path: 'shop.duckdb' };
  const all = {
    'dbt_project.yml': { name: 'shop', profile: 'shop', models: { shop: { '+materialized': 'table' } } },
    'profiles.yml': { shop: { target: 'dev', outputs: { dev } } },
    ...files,
  };
  for (const [path, content] of Object.entries(all)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), typeof content === 'string' ? content : stringify(content));
  }
  const env = { DO_NOT_TRACK: '1', DBT_PROFILES_DIR: folder, LINEAMENT_DBT: join(bin, 'dbt') };

  return {
    ...{ folder, remove, env },
    read: (path) => readFileSync(join(folder, path), 'utf8'),
    catalog: async () => catalogOfStore((await readSources(await openSources([folder]))).store),
    /** Returns the names of the nodes that failed. */
    async dbt(...commands) {
      const args = ['-c', RUNNER, JSON.stringify(commands)];
      const options = { cwd: folder, env: { ...process.env, ...env } };
      return JSON.parse((await promisify(execFile)(join(bin, 'python'), args, options)).stdout);
    },
    /** Returns the rows of each statement. */
    async query(...statements) {
      const instance = await DuckDBInstance.create(warehouse);
      const connection = await instance.connect();
      const results = [];
      for (const sql of statements) results.push((await connection.runAndReadAll(sql)).getRowObjectsJson());
      connection.closeSync();
      instance.closeSync();
      return results;
    },
  };
}
