import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatNumber } from '@/engine/base/prose';
import { startTrinoCluster, TRINO_USER, type TrinoCluster } from '@/scripts/warehouses/trino-cluster';
import { proposalsOf } from './generate';
import { type Contender, compare, node } from './measure';

const COLUMNS = { zip_code: 'String', birth_date: 'Date', gender: 'String' };
const BIRTH_DATES = 25_000;
const ROWS_PER_GROUP = 10;
const ROWS_PER_INSERT = 10_000_000;
/** The small table shows what Lineament's memory would be if it did not grow with the rows. */
const SMALL_SHARE = 100;

const RUN_QUERY = `const { Trino } = require('trino-client');
const [server, caFile, authorization, sql] = process.argv.slice(1);
const ssl = { ca: require('node:fs').readFileSync(caFile) };
Trino.create({ server, ssl, extraHeaders: { authorization, 'X-Trino-User': '' } })
  .query(sql)
  .then((pages) => pages.forEach(({ error }) => { if (error) throw new Error(error.message); }))`;

/** The same people each time, in the worker's memory, so that no disk hides what the counting costs. */
async function generate(cluster: TrinoCluster, table: string, rows: number): Promise<void> {
  const postcodes = Math.ceil(rows / ROWS_PER_GROUP / BIRTH_DATES / 2);
  await cluster.run(
    `CREATE TABLE clinic.default.${table} (zip_code VARCHAR, birth_date DATE, gender VARCHAR)`,
  );
  for (let first = 0; first < rows; first += ROWS_PER_INSERT) {
    const size = Math.min(ROWS_PER_INSERT, rows - first);
    await cluster.run(`INSERT INTO clinic.default.${table}
      SELECT CAST(10000 + dice % ${postcodes} AS VARCHAR),
        DATE_ADD('day', dice / 100000 % ${BIRTH_DATES}, DATE '1940-01-01'),
        IF(dice / 10000000000 % 2 = 0, 'female', 'male')
      FROM (
        SELECT BITWISE_RIGHT_SHIFT(FROM_BIG_ENDIAN_64(XXHASH64(TO_BIG_ENDIAN_64(sequential_number))), 1) AS dice
        FROM TABLE(sequence(start => ${first}, stop => ${first + size - 1}))
      )`);
  }
}

function prove(cluster: TrinoCluster, scratch: string, table: string, rows: number): Contender {
  const path = join(scratch, `${table}.json`);
  const fields = Object.entries(COLUMNS).map(([fieldPath, type]) => ({
    fieldPath,
    nativeDataType: type === 'Date' ? 'DATE' : 'VARCHAR',
    type: { type: { [`com.linkedin.schema.${type}Type`]: {} } },
  }));
  const urn = `urn:li:dataset:(urn:li:dataPlatform:trino,clinic.default.${table},PROD)`;
  writeFileSync(path, JSON.stringify(proposalsOf(urn, { schemaMetadata: { fields } })));
  const flags = ['--asset', urn, '--columns', String(Object.keys(COLUMNS)), '--warehouse', cluster.address];
  const policy = join(scratch, 'policy.json');
  writeFileSync(policy, JSON.stringify({ warehouse: { timeoutSeconds: 3_600 } }));
  return {
    label: `lineament prove, ${formatNumber(rows)}`,
    command: node('dist/cli.js', 'prove', '--from', path, '--policy', policy, ...flags),
  };
}

function bare({ tlsPort, certificate }: TrinoCluster): Contender {
  const sql = `SELECT size, COUNT(*) FROM (
    SELECT COUNT(*) AS size FROM clinic.default.people GROUP BY ${Object.keys(COLUMNS)}
  ) GROUP BY size`;
  const login = `Basic ${btoa(`${TRINO_USER.name}:${TRINO_USER.password}`)}`;
  return {
    label: 'bare Trino GROUP BY',
    command: node('-e', RUN_QUERY, `https://127.0.0.1:${tlsPort}`, certificate.caFile, login, sql),
  };
}

export async function benchTrino(scratch: string, rows: number, rounds: number): Promise<void> {
  console.log(`\nCounting ${formatNumber(rows)} rows on Trino, with a coordinator and a worker`);
  const cluster = await startTrinoCluster(scratch, [
    `-Xmx${2 + Math.ceil(rows / 10_000_000)}g`,
    '-XX:+UseParallelGC',
  ]);
  try {
    const few = Math.ceil(rows / SMALL_SHARE);
    await generate(cluster, 'people', rows);
    await generate(cluster, 'few', few);
    const contenders = [
      prove(cluster, scratch, 'people', rows),
      bare(cluster),
      prove(cluster, scratch, 'few', few),
    ];
    console.log('  While Java warms up');
    compare(contenders.slice(0, 2), 1);
    console.log('  Once it is warm');
    const [ours = 0, theirs = 0] = compare(contenders, rounds);
    console.log(`  The command takes ${(ours / theirs).toFixed(2)} times the bare query. Its budget is 1.2.`);
  } finally {
    await cluster.stop();
  }
}
