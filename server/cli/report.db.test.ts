import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { lineament, lineamentJson } from '@/test/cli';
import { readWorkbook } from '@/test/openpyxl/workbooks';
import { aspects, table, user } from '@/test/records';
import { createScratch } from '@/test/scratch';
import { useServices } from '@/test/services';

const app = useServices();
const scratch = createScratch();
afterAll(scratch.remove);
const FORMULA = '=HYPERLINK("http://example.com")';
let env = null;
let report = null;

beforeAll(async () => {
  const catalogId = await app.importCatalog([
    aspects(user('team'), { corpUserInfo: { displayName: '#N/A', active: true } }),
    table('dw.crm.customers', 'email', { owners: ['team'] }),
    table('dw.hr.staff', 'phone', { owners: ['team'] }),
  ]);
  const [{ id }] = await app.findings(catalogId);
  await app.api.findings.dismiss({ catalogId, ids: [id], reason: FORMULA });
  env = { LINEAMENT_HOME: app.services.home, DATABASE_URL: app.databaseUrl() ?? '' };
  report = ['report', '--catalog', catalogId, '--since', '2000-01-01'];
});

test('it reads the data of a console that is running, and of one that is not', async () => {
  const counts = {
    opened: 2,
    fixed: 0,
    accepted: 0,
    dismissed: 1,
    overdue: 0,
    scans: 1,
    coverage: 'partial',
  };
  expect(await lineamentJson(report, env)).toMatchObject(counts);
  await app.services.stop();
  const { stdout, code } = await lineament(report, env).finally(app.start);
  expect([code, stdout.split('\n')[0]]).toEqual([
    0,
    '2 findings were opened, and none was fixed. 1 is open now, and none is overdue.',
  ]);
});

test('another library reads the workbook, and finds text, numbers and dates as such', async () => {
  const out = join(scratch.folder, 'report.xlsx');
  expect(
    await lineament([...report, '--format', 'xlsx', '--out', out, '--time-zone', 'Asia/Tokyo'], env),
  ).toMatchObject({ code: 0 });
  const { Summary, Teams, Opened, Dismissed } = await readWorkbook(out);
  expect(Summary).toContainEqual(['Opened', 2, expect.any(String)]);
  expect(Opened).toHaveLength(1 + 2);
  expect(Teams[1].slice(0, 3)).toEqual(['#N/A', 2, 0]);
  const row = Object.fromEntries(Dismissed[0].map((title, at) => [title, Dismissed[1][at]]));
  expect(row).toMatchObject({ By: 'tester', Reason: FORMULA });
  const { at } = await app.services.db.auditEntry.findFirst({ where: { action: 'dismissed' } });
  expect((Date.parse(`${row.Dismissed.date}Z`) - at) / 3_600_000).toBeCloseTo(9, 3);
});

test.each([
  [['--catalog', 'other'], /No catalog has the id other\. This console has test-\w+ \(Test\)/],
  [['--until', 'yesterday'], /must be an ISO date or time/],
  [['--format', 'xlsx'], /A workbook needs a file/],
])('%j cannot run', async (flags, message) => {
  expect(await lineament([...report, ...flags], env)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

test('a removed catalog is reported from its trail, up to its removal', async () => {
  const catalogId = await app.importCatalog([table('dw.crm.customers', 'email', { owners: ['team'] })]);
  await app.api.catalogs.remove({ catalogId });
  const from = (since) => ['report', '--catalog', catalogId, '--since', since];
  const { catalog, period, caveats, ...figures } = await lineamentJson(from('2000-01-01'), env);
  expect(figures).toMatchObject({ opened: 1, open: 1, scans: 1 });
  expect(period).toMatchObject({ until: catalog.removedAt, isRunning: false });
  expect(caveats[0]).toContain('The catalog was removed on');
  expect(await lineament(from('2999-01-01'), env)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Give a period that starts before then'),
  });
  await expect(app.api.report.summary({ catalogId, since: '2000-01-01' })).rejects.toThrow('no such catalog');
});
