import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { ticked } from '@/test/approving';
import { lineamentJson } from '@/test/cli';
import { eventually } from '@/test/eventually';
import { createDbtProject } from '@/test/real-dbt';
import { useServices } from '@/test/services';

const app = useServices();
const DESCRIBED = `version: 2

# Staging models
models:
  - name: stg_customers # one row each
    columns:
      - name: email
        description: Where to write.
`;
const project = await createDbtProject({
  'seeds/leads.csv': 'lead_id,email\n1,a@example.com\n',
  'models/sources.yml': { sources: [{ name: 'crm', schema: 'main', tables: [{ name: 'customers' }] }] },
  'models/staging/schema.yml': DESCRIBED,
  'models/staging/stg_customers.sql':
    "select customer_id, email, phone from {{ source('crm', 'customers') }}",
  'models/staging/stg_leads.sql': "select email from {{ ref('leads') }}",
  'models/marts/mailing.sql': "select email as contact from {{ ref('stg_customers') }}",
  'snapshots/history.sql': `{% snapshot history %}
{{ config(unique_key='customer_id', strategy='check', check_cols='all') }}
select customer_id, email from {{ ref('stg_customers') }}
{% endsnapshot %}`,
});
afterAll(() => {
  vi.unstubAllEnvs();
  project.remove();
});

test('approved labels become a patch that dbt parses, and after which CI reports none', async () => {
  for (const [name, value] of Object.entries(project.env)) vi.stubEnv(name, value);
  await project.query('create table customers (customer_id int, email text, phone text)');
  expect(await project.dbt(['build'], ['docs', 'generate'])).toEqual([]);
  const unlabelledInCi = async () =>
    (
      await lineamentJson(['scan', '--from', project.folder, '--detector', 'pii-regression'])
    ).findings.flatMap(({ affected }) => affected);
  expect(await unlabelledInCi()).toHaveLength(8);

  const upload = (name) => app.upload(project.read(`target/${name}`), name);
  const uploadIds = await Promise.all(['manifest.json', 'catalog.json'].map(upload));
  const catalog = { catalogId: await app.api.catalogs.import({ name: 'Shop', uploadIds }) };
  await app.waitForScan(catalog.catalogId);
  const { approvals, fixes } = app.api;
  expect(await approvals.labelPatch(catalog)).toBeNull();
  await fixes.register({ ...catalog, project: { folder: project.folder } });
  const { proposals } = await approvals.queue({ ...catalog, detector: 'pii-regression' });
  const approved = await approvals.approve({ ...catalog, items: proposals.map((one) => ticked(one)) });
  const patchOnceIdle = () =>
    eventually(async () => {
      expect((await approvals.progress(catalog)).isBusy).toBe(false);
      return approvals.labelPatch(catalog);
    });

  const { patch, files, ...rest } = await patchOnceIdle();
  expect(rest).toEqual({ columns: 8, leftovers: [], elsewhere: 0 });
  expect(files.map(({ path }) => path)).toEqual([
    'models/marts/schema.yml',
    'models/sources.yml',
    'models/staging/schema.yml',
    'seeds/schema.yml',
    'snapshots/schema.yml',
  ]);
  expect(await approvals.checkLabelPatch(catalog)).toEqual({ hasPassed: true });
  const broken = join(project.folder, 'models/broken.sql');
  writeFileSync(broken, "select * from {{ ref('nowhere') }}");
  expect(await approvals.checkLabelPatch(catalog)).toMatchObject({
    reason: expect.stringContaining('nowhere'),
  });
  rmSync(broken);

  execFileSync('git', ['apply'], { cwd: project.folder, input: patch });
  expect(project.read('models/staging/schema.yml').startsWith(DESCRIBED)).toBe(true);
  expect(await approvals.labelPatch(catalog)).toMatchObject({ patch: '', leftovers: [] });
  await project.dbt(['compile']);
  expect(await unlabelledInCi()).toEqual([]);

  await approvals.undo({ ...catalog, approvalId: approved[0].approvalId });
  expect((await patchOnceIdle()).leftovers[0].reason).toMatch(/^Remove the tag /);
});
