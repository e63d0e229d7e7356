import { cpSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { lineament, lineamentJson } from '@/test/cli';
import { artifactsOf } from '@/test/dbt';
import { aspects, field, short, tags } from '@/test/records';
import { createScratch } from '@/test/scratch';

const scratch = createScratch();
afterAll(scratch.remove);

describe('impact', () => {
  const impact = (profile, ...args) => [
    'impact',
    '--from',
    'demo/catalogs/faulty',
    '--policy',
    `demo/policies/${profile}.yml`,
    '--asset',
    'lending.collateral',
    ...args,
  ];

  test('in the demo, a haircut that becomes a fraction silently breaks exactly the three margin columns', async () => {
    const { code, stdout } = await lineament(
      impact('covered', '--column', 'haircut_pct', '--redefine', 'a fraction', '--format', 'json'),
    );
    const { verdict, affected, coverage, assets } = JSON.parse(stdout);
    expect([code, verdict, coverage.blindSpots]).toEqual([1, 'breaking', []]);
    const nameOf = ({ asset, column }) =>
      [assets.find(({ urn }) => urn === asset).name, column].filter(Boolean).join('.');
    expect(affected.map((place) => `${nameOf(place)} ${place.isCopy ? 'copy' : place.effect}`)).toEqual([
      'stg_collateral.haircut_pct copy',
      'margin_report.lendable_value silent-break',
      'margin_report.margin_amount silent-break',
      'margin_report.margin_ratio silent-break',
      'Margin by Asset Class silent-break',
      'Thinnest Cover silent-break',
      'Collateral Risk silent-break',
      'Quarterly collateral filing unconfirmed',
    ]);
  });

  test.each([
    [
      ['--column', 'haircut_pct', '--retype', 'decimal(9,4)'],
      0,
      'SAFE  Retyping collateral.haircut_pct to decimal(9,4) is safe',
    ],
    [['--column', 'haircut_pct', '--retype', 'percentage'], 3, 'Nothing can be seen inside Tableau.'],
    [['--column', 'haircut', '--drop'], 2, 'These have it in their name: haircut_pct.'],
    [['--column', 'haircut_pct'], 2, 'Say what changes'],
  ])('%j exits with %i', async (args, code, words) => {
    const result = await lineament(impact('dark', ...args));
    expect([result.code, result.stdout + result.stderr]).toEqual([code, expect.stringContaining(words)]);
  });
});

describe('check', () => {
  const sources = { people: 'id, email:VARCHAR, phone:VARCHAR' };
  const models = {
    stg: 'select id, email from {people}',
    mart: '-- The email of each\nselect\n  id,\n  email\nfrom {stg}',
  };
  const project = (name, edits) => {
    mkdirSync(join(scratch.folder, name, 'target'), { recursive: true });
    scratch.write(`${name}/dbt_project.yml`, 'name: shop');
    const artifacts = artifactsOf({ sources, models: { ...models, ...edits }, schema: name });
    for (const [kind, content] of Object.entries(artifacts))
      scratch.write(`${name}/target/${kind}.json`, content);
    return join(scratch.folder, name);
  };
  const base = project('prod', {});
  const policy = join(scratch.folder, 'policy.yml');

  test('cannot tell until the inventory is confirmed, which is one command', async () => {
    const args = ['check', '--base', base, '--head', project('unread', { mart: 'select id from {stg}' })];
    const before = await lineament(args);
    expect([before.code, before.stdout]).toEqual([
      3,
      expect.stringContaining('lineament policy --policy FILE --inventory --from SRC'),
    ]);

    scratch.write(
      'policy.yml',
      '# Ours\nplatforms:\n  - { name: kafka, connected: false, hostsConsumers: false }\n',
    );
    expect((await lineament(['policy', '--policy', policy, '--inventory', '--from', base])).code).toBe(0);
    expect(readFileSync(policy, 'utf8')).toMatch(/^# Ours\n.*kafka.*name: duckdb\n +connected: true/s);
    expect((await lineament([...args, '--policy', policy])).code).toBe(0);
  });

  test('writes the comment and SARIF with the line that breaks', async () => {
    const [markdown, sarif] = ['comment.md', 'out.sarif'].map((name) => join(scratch.folder, name));
    const head = project('broken', { stg: 'select id,\n  email as address from {people}' });
    const { code } = await lineament([
      'check',
      '--base',
      base,
      '--head',
      head,
      '--markdown',
      markdown,
      '--sarif',
      sarif,
    ]);
    expect(code).toBe(1);
    expect(readFileSync(markdown, 'utf8')).toContain('### Renaming stg.email to address');
    const results = JSON.parse(readFileSync(sarif, 'utf8')).runs[0].results.filter(({ ruleId }) =>
      /^br/.test(ruleId),
    );
    expect(
      results.map(({ ruleId, locations: [{ physicalLocation: at }] }) => [
        ruleId,
        at.artifactLocation.uri,
        at.region.startLine,
      ]),
    ).toEqual([
      ['breaking-change', 'models/stg.sql', 2],
      ['broken-reader', 'models/mart.sql', 4],
    ]);
  });

  test('a name in an ephemeral model is found in its own file', async () => {
    const head = join(scratch.folder, 'demo');
    cpSync('demo', head, { recursive: true });
    const artifacts = join(head, 'catalogs', 'faulty', 'dbt');
    renameSync(artifacts, join(head, 'target'));
    const manifest = readFileSync(join(head, 'target', 'manifest.json'), 'utf8');
    scratch.write(
      'demo/target/manifest.json',
      manifest.replaceAll('market_value, haircut_pct', 'market_value'),
    );
    const { changes } = await lineamentJson(['check', '--base', 'demo/catalogs/faulty/dbt', '--head', head]);
    expect(changes[0].affected[0].location).toEqual({
      file: 'models/finance/int_secured_loans.sql',
      line: 8,
    });
  });

  test('--fail-on counts only the findings that the pull request introduces', async () => {
    const labels = scratch.write(
      'datahub.json',
      ['email', 'phone'].flatMap((column) =>
        aspects(field(`dbt:db.raw.people/${column}`), { globalTags: tags(['PII']) }),
      ),
    );
    const args = (head) => ['check', '--base', base, '--head', head, '--from', labels, '--fail-on', 'low'];
    expect(await lineament(args(project('same', {})))).toMatchObject({ code: 0 });
    const leaky = args(project('leaky', { stg: 'select id, email, phone from {people}' }));
    const { verdict, findings } = await lineamentJson(leaky);
    expect([verdict, findings.map(({ detector, asset }) => [detector, short(asset)])]).toEqual([
      'safe',
      [['pii-regression', 'dbt:db.raw.people']],
    ]);
    expect((await lineament(leaky)).code).toBe(1);
  });

  test('an empty side is an error, not a pull request that drops everything', async () => {
    const result = await lineament(['check', '--base', base, '--head', scratch.write('empty.json', [])]);
    expect([result.code, result.stdout]).toEqual([2, '']);
  });
});
