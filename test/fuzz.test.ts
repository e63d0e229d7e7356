// Whatever a reader is given, it yields a result or a LineamentError. A hang runs into the test's time-out.
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { LineamentError } from '@/engine/base/errors';
import { factsOf, fieldUrn, idOf, parseFieldUrn, partsOf } from '@/engine/catalog/aspects/urn';
import { buildCatalog } from '@/engine/catalog/build-catalog';
import { compareTypes } from '@/engine/change/compare-types';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { parsePolicyText } from '@/engine/policy/policy-text';
import { scanReport } from '@/engine/reports/scan-report';
import { scan } from '@/engine/scan/scan';
import { packSnapshot } from '@/server/core/scans/snapshot';
import { sourcesOfFiles } from '@/server/sources/file-sources';
import { readSources } from '@/server/sources/read-sources';
import { aspects, table, urn } from './records';
import { contentsOf, createLoader } from './tables';

/** FUZZ_RUNS=20 multiplies the number of cases. */
const runs = (usual) => ({ numRuns: usual * Number(process.env.FUZZ_RUNS ?? 1) });
const joined = (...pieces) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30, size: 'max' });
const nested = (depth, open = '[', close = ']') => `${open.repeat(depth)}1${close.repeat(depth)}`;

async function orRefusal(attempt) {
  try {
    return await attempt();
  } catch (error) {
    if (!(error instanceof LineamentError)) throw error;
    expect(error.message).toMatch(/\w+ \w+/);
    return error;
  }
}

/** All that a scan does with a file, short of parsing SQL. */
async function scanFile(content, name = 'export.json') {
  const bytes = Buffer.from(content);
  async function* open() {
    yield bytes;
  }
  const { exports, projects } = await sourcesOfFiles([{ name, size: bytes.length, open }]);
  const { store, malformed } = await readSources([...exports, ...projects]);
  packSnapshot(store);
  const catalog = buildCatalog(store);
  JSON.stringify(scanReport(catalog, scan({ catalog, baseline: catalog, policy: DEFAULT_POLICY })));
  return { catalog, malformed };
}

const urns = joined(
  ...[
    'urn:li:',
    'dataset:',
    'dataJob:',
    'dataFlow:',
    'schemaField:',
    'mlFeature:',
    'chart:',
    'tag:',
    'dataPlatform:',
  ],
  ...[
    '(',
    ')',
    ',',
    '.',
    '/',
    ':',
    '%2C',
    '%',
    'a',
    'PROD',
    ' ',
    '\0',
    '\ud800',
    '__proto__',
    'urn:li:dataset:(urn:li:dataPlatform:',
  ],
);

test('any text can be read as a URN', () => {
  fc.assert(
    fc.property(urns, (text) => {
      expect(partsOf(text).join(',').length).toBeLessThanOrEqual(idOf(text).length);
      expect(factsOf(text)).toMatchObject({ name: expect.any(String), platform: expect.any(String) });
      expect(parseFieldUrn(fieldUrn(urn('t'), text)).parent).toBe(urn('t'));
      parseFieldUrn(text);
    }),
    runs(2000),
  );
});

test('any two texts can be compared as types, and a type is the same as itself', () => {
  const types = joined(
    ...[
      'decimal',
      'varchar',
      'timestamp',
      'array',
      'struct',
      'map',
      'nullable',
      'int',
      'float',
      ' unsigned',
      ' with time zone',
    ],
    ...['(', ')', '<', '>', '[]', ',', ' ', '-1', '0', '38', '9'.repeat(400), 'max', '='],
  );
  const grammars = fc.constantFrom('snowflake', 'bigquery', 'postgresql', 'mysql', 'duckdb', 'generic');
  fc.assert(
    fc.property(types, types, grammars, (a, b, grammar) => {
      const [before, after] = [a, b].map((nativeType) => ({ nativeType, type: 'unknown' }));
      expect(JSON.stringify(compareTypes(before, after, grammar))).not.toMatch(/NaN|undefined/);
      expect(compareTypes(before, before, grammar).verdict).toBe('same');
    }),
    runs(2000),
  );
});

describe.each([
  ['an export', 'datahub.json'],
  ['a manifest', 'dbt/manifest.json'],
])('%s', (_, path) => {
  const text = readFileSync(`demo/catalogs/faulty/${path}`, 'utf8');
  const strings = [...new Set(text.match(/"[^"\\]*"/g))].map((quoted) => quoted.slice(1, -1));
  const values = fc.oneof(fc.jsonValue({ maxDepth: 2 }), urns, fc.constantFrom(...strings));

  test('with any of its values replaced is scanned or refused', async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(fc.nat(), values), { minLength: 1, maxLength: 40, size: 'max' }),
        async (edits) => {
          const root = JSON.parse(text);
          const holders = [root];
          for (const holder of holders)
            holders.push(...Object.values(holder).filter((value) => value && typeof value === 'object'));
          const slots = holders.flatMap((holder) => Object.keys(holder).map((key) => [holder, key]));
          // A manifest is refused whole for one bad value, so it gets one.
          for (const [at, value] of Array.isArray(root) ? edits : edits.slice(0, 1)) {
            const [holder, key] = slots[at % slots.length];
            holder[key] = value;
          }
          await orRefusal(() => scanFile(JSON.stringify(root), path));
        },
      ),
      runs(60),
    );
  });
});

describe('CSV', async () => {
  const loader = await createLoader();
  afterAll(loader.close);

  test('any bytes are read as a table or refused', async () => {
    const text = joined(...'ab1,;|"\t\n\r \0\ufeffé', 'zip,age\n', '1,2\n', '""', 'sep=;\n').map((made) =>
      Buffer.from(made),
    );
    const bytes = fc.oneof(
      { arbitrary: text, weight: 4 },
      { arbitrary: fc.uint8Array().map(Buffer.from), weight: 1 },
    );
    await fc.assert(
      fc.asyncProperty(bytes, async (content) => {
        const result = await orRefusal(async () => contentsOf(await loader.load(content)));
        if (Array.isArray(result)) expect(new Set(result.map(({ length }) => length)).size).toBe(1);
      }),
      runs(100),
    );
  });
});

describe('past a limit', () => {
  const good = table('db.s.t', 'a');
  const withProperty = JSON.stringify(
    aspects(urn('deep'), { datasetProperties: { customProperties: { a: 'HERE' } } })[0],
  );
  const inString = (json) =>
    JSON.stringify({ entityUrn: urn('deep'), aspectName: 'datasetProperties', aspect: { value: json } });
  const job = `${'urn:li:dataJob:('.repeat(20_000)}a${',b)'.repeat(20_000)}`;

  test.each([
    ['a deep value', withProperty.replace('"HERE"', nested(100_000)), 'nested more than 50 deep'],
    [
      'a deep value inside a string',
      inString(`{"customProperties":{"a":${nested(100_000)}}}`),
      'nested more than 50 deep',
    ],
    ['a long URN', JSON.stringify(aspects(job, { status: {} })[0]), 'longer than 4,000 characters'],
  ])('%s spoils only its own record', async (_, record, reason) => {
    const { catalog, malformed } = await scanFile(
      [...good.map((one) => JSON.stringify(one)), record].join('\n'),
    );
    expect(catalog.byUrn.has(urn('db.s.t'))).toBe(true);
    expect(malformed).toMatchObject({ count: 1, examples: [{ reason: expect.stringContaining(reason) }] });
  });

  test('a deeply nested URN in lineage is only a name', async () => {
    const { catalog } = await scanFile(JSON.stringify(table('db.s.t', 'a', { reads: [job] })));
    expect(catalog.assets).toHaveLength(2);
  });

  test('gzip within gzip within gzip is refused', async () => {
    const twice = gzipSync(gzipSync(JSON.stringify(good)));
    await scanFile(twice);
    await expect(scanFile(gzipSync(twice))).rejects.toThrow('packed more than twice');
  });

  test.each([
    [nested(100_000), 'nested more than 50 deep'],
    [
      `k0: &k0 [x, x]\n${Array.from({ length: 40 }, (_, at) => `k${at + 1}: &k${at + 1} [*k${at}, *k${at}]`).join('\n')}`,
      'alias',
    ],
    [`# ${'x'.repeat(17e6)}`, 'over 16 MB'],
  ])('a policy is refused: %#', (text, reason) => {
    expect(() => parsePolicyText(text, 'policy.yml')).toThrow(reason);
  });
});
