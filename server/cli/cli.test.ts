import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { lineament, lineamentJson } from '@/test/cli';
import { aspects, short, table, urn } from '@/test/records';
import { createScratch } from '@/test/scratch';
import { shop } from '@/test/shop';
import { startStandIn, TOKEN } from '@/test/stand-in';

const scratch = createScratch();
afterAll(scratch.remove);
const SHOP = ['--from', scratch.write('shop.json', shop())];
const detectorsOf = ({ findings }) => findings.map(({ detector }) => detector);

describe('scan', () => {
  test('writes the JSON of the contract', async () => {
    const report = await lineamentJson(['scan', ...SHOP, '--now', '2026-01-31T09:00:00']);
    expect(report).toMatchObject({
      catalog: { datasets: 5, columns: 14 },
      scannedAt: '2026-01-31T09:00:00.000Z',
    });
    expect(detectorsOf(report)).toEqual(['pii-regression', 'lineage-break', 'ownership-gap']);
    const email = (name) => ({ asset: urn(name), column: 'email' });
    const contact = { asset: urn('dw.marts.mailing'), column: 'contact' };
    expect(report.findings[0]).toMatchObject({
      id: expect.stringMatching(/^[0-9a-f]{16}$/),
      severity: 'high',
      asset: urn('postgres:shop.public.customers'),
      columns: ['email'],
      affected: [contact],
      proof: [[email('postgres:shop.public.customers'), email('dw.raw.customers'), contact]],
    });
    expect(report.notChecked).toMatchObject([
      { detector: 'lineage-break', reason: expect.stringContaining('never ingested') },
      { detector: 'freshness-violation', reason: expect.stringContaining('no freshness SLA') },
      { detector: 'schema-drift', reason: expect.stringContaining('no baseline') },
    ]);
    expect(report.assets).toContainEqual(
      expect.objectContaining({
        urn: contact.asset,
        name: 'mailing',
        platform: 'snowflake',
        aliases: [urn('dbt:dw.marts.mailing')],
      }),
    );
  });

  test.each([
    [[], 0],
    [['--fail-on', 'critical'], 0],
    [['--fail-on', 'high'], 1],
    [['--fail-on', 'low'], 1],
  ])('with %j exits %i', async (flags, code) => {
    expect(await lineament(['scan', ...SHOP, ...flags])).toMatchObject({
      code,
      stderr: '',
      stdout: expect.stringContaining('3 findings'),
    });
  });

  test('keeps the findings of one asset, named by any alias', async () => {
    for (const name of ['marts.mailing', urn('dbt:dw.marts.mailing')]) {
      expect(detectorsOf(await lineamentJson(['scan', ...SHOP, '--asset', name]))).toEqual([
        'pii-regression',
      ]);
    }
  });

  test('reads a folder in the order of its names, and compares it with a baseline', async () => {
    mkdirSync(join(scratch.folder, 'parts'));
    const reader = table('b', 'x', { owners: ['ana'], from: { x: 'a/x' } });
    const baseline = scratch.write('parts/2.json', [...table('a', 'id, x', { owners: ['ana'] }), ...reader]);
    scratch.write(
      'parts/10.jsonl',
      table('a', 'id')
        .map((record) => JSON.stringify(record))
        .join('\n'),
    );
    scratch.write('parts/README.md', 'Not an export');
    const report = await lineamentJson([
      'scan',
      '--from',
      join(scratch.folder, 'parts'),
      '--baseline',
      baseline,
    ]);
    expect(report.findings).toMatchObject([{ detector: 'schema-drift', columns: ['x'] }]);
  });

  test('follows a policy', async () => {
    const policy = scratch.write(
      'policy.yaml',
      'ownership:\rpii:\r  columnNames: [margin]\r\nplatforms:\n  - { name: snowflake, connected: true }\n',
    );
    const { findings } = await lineamentJson(['scan', ...SHOP, '--policy', policy]);
    expect(findings.map(({ columns }) => columns)).toContainEqual(['margin']);
  });

  test('reports a malformed record and goes on', async () => {
    const path = scratch.write('damaged.json', [...shop(), { aspectName: 'status' }]);
    const { code, stdout, stderr } = await lineament(['scan', '--from', path, '--format', 'json']);
    expect([code, JSON.parse(stdout).malformed.count, JSON.parse(stdout).findings.length]).toEqual([0, 1, 3]);
    expect(stderr).toMatch(/Skipped 1 malformed record:\n.*damaged\.json, line \d+: it has no valid URN/);
  });

  test.each([
    [['--from', join(scratch.folder, 'absent.json')], 'absent.json does not exist'],
    [['--from', scratch.write('cut.json', '[{"entityUrn": ')], 'cut.json is truncated'],
    [[...SHOP, '--asset', 'customers'], urn('dw.raw.customers')],
    [[...SHOP, '--asset', 'nothing'], 'No asset is called "nothing"'],
    [[...SHOP, '--now', 'yesterday'], 'ISO time'],
    [[...SHOP, '--fail-on', 'urgent'], 'critical, high, medium, low'],
    [
      [...SHOP, '--policy', scratch.write('typo.yaml', 'pii: { lables: [] }')],
      'typo.yaml is not a valid policy. pii: There is no setting called lables.',
    ],
    [[...SHOP, '--policy', scratch.write('broken.yaml', 'pii: [')], 'broken.yaml is not YAML or JSON'],
    [[...SHOP, '--policy', scratch.write('empty.yaml', '')], 'empty.yaml is empty'],
    [[], '--from'],
  ])('exits 2 on bad input %#', async (flags, cause) => {
    expect(await lineament(['scan', ...flags])).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(cause),
    });
  });
});

describe("a catalog's text stays text", () => {
  const name = '=cmd|\x1b[2J<img src=x>[a](http://x) @all\n# Title';
  const path = scratch.write('hostile.json', [
    ...table('a', 'email'),
    ...aspects(urn('a'), { datasetProperties: { name } }),
  ]);
  const output = async (format) => (await lineament(['scan', '--from', path, '--format', format])).stdout;

  test('in a terminal', async () => {
    expect(await output('text')).toContain('=cmd|\ufffd[2J<img src=x>[a](http://x) @all # Title');
  });

  test('in Markdown', async () => {
    expect(await output('markdown')).toContain(
      '=cmd\\|\ufffd\\[2J&lt;img src=x&gt;\\[a\\](http:&#8203;//x) @&#8203;all \\# Title',
    );
  });

  test('in a spreadsheet', async () => {
    const csv = await output('csv');
    expect(csv).toContain(`,"'=cmd|`);
    expect(csv).not.toContain('\x1b');
  });
});

test('lineage writes the JSON of the contract', async () => {
  const path = scratch.write('edges.json', [
    ...table('a', 'x'),
    ...table('b', 'x, y', { from: { x: 'a/x as SQL: x + 1', y: 'a/gone' } }),
  ]);
  const { edges, dangling, unparsed, assets } = await lineamentJson(['lineage', '--from', path]);
  const place = (asset, column) => ({ asset: urn(asset), column });
  expect(edges).toEqual([
    {
      from: place('a', 'x'),
      to: place('b', 'x'),
      kind: 'transform',
      origin: 'catalog',
      expression: 'x + 1',
      confidence: 1,
    },
  ]);
  expect(dangling).toEqual([{ from: place('a', 'gone'), to: place('b', 'y'), missing: ['from'] }]);
  expect([unparsed, assets.map((asset) => short(asset.urn))]).toEqual([[], ['a', 'b']]);
  expect((await lineament(['lineage', '--from', path])).stdout).toContain(
    'Snowflake a.x → Snowflake b.x  [transform: x + 1]',
  );
});

test('DataHub gives the findings of its export, and doctor names what is wrong', async () => {
  const standIn = await startStandIn(shop());
  onTestFinished(standIn.stop);
  const from = ['--from', standIn.url];
  const { findings } = await lineamentJson(['scan', ...from], { DATAHUB_GMS_TOKEN: TOKEN });
  expect(findings).toEqual((await lineamentJson(['scan', ...SHOP])).findings);

  expect(await lineament(['doctor', ...from], { DATAHUB_GMS_TOKEN: TOKEN })).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/3 of 3.*What this token can do:.*ok +Raise incidents/s),
  });
  expect(await lineament(['doctor', ...from])).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/FAIL +token +DataHub needs an access token/),
  });
  expect(await lineamentJson(['doctor', ...SHOP])).toMatchObject({
    ok: true,
    sources: [{ coverage: { withColumnLineage: 3 } }],
  });
});
