import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { ticked } from '@/test/approving';
import { lineament, lineamentJson } from '@/test/cli';
import { broken, CUSTOMERS, OWNED, people, unlabelled } from '@/test/faulty-records';
import { aspects, table, urn } from '@/test/records';
import { createScratch } from '@/test/scratch';
import { useServices } from '@/test/services';
import { TOKEN } from '@/test/stand-in';
import { openCatalog } from '@/test/write-back';

const app = useServices();
const scratch = createScratch();
afterAll(() => scratch.remove());

const estate = () => [...unlabelled(), ...broken(), table('dw.hr.doors', 'badge_number', OWNED)];
const titlesOf = ({ findings }) => findings.map(({ title }) => title);
const openIds = async (catalog) =>
  (await catalog.findings({ status: ['open', 'regressed'] })).map(({ id }) => id);

test('an edit is previewed without being saved, and takes effect when it is', async () => {
  const catalog = await openCatalog(app, 'a local catalog', estate());
  const exception = {
    action: 'suppress',
    detector: 'pii-regression',
    asset: 'customers',
    column: 'PHONE',
    reason: 'Ours.',
  };
  const draft = {
    pii: { columnNames: ['badge number'] },
    scope: { exclude: ['dw.finance.*'] },
    exceptions: [exception, { ...exception, asset: 'nothing' }],
  };
  const effect = await app.api.policy.preview({ ...catalog, draft });
  expect(titlesOf(effect.added)).toEqual(['Unlabelled personal data in doors']);
  expect(titlesOf(effect.removed)).toEqual([expect.stringContaining('rates')]);
  expect(effect.changed.findings).toMatchObject([{ note: 'Loses phone.' }]);
  expect(effect.warnings).toEqual([
    "1 asset is outside the policy's scope.",
    'An exception for pii-regression was not applied, because no asset is called nothing.',
  ]);
  expect(await app.api.policy.get(catalog)).toMatchObject({ version: 0 });

  await catalog.editPolicy(draft);
  expect((await catalog.findings()).map(({ detector, shelf }) => `${detector} ${shelf}`).sort()).toEqual([
    'lineage-break dismissed',
    'pii-regression open',
    'pii-regression open',
  ]);
  await expect(app.api.policy.save({ ...catalog, draft: {}, version: 0 })).rejects.toThrow(
    'has changed since',
  );
  await expect(app.api.policy.save({ ...catalog, draft: { pii: 3 }, version: 1 })).rejects.toThrow(
    'Pii: Give',
  );
});

test('a suppressed finding is not taken for a fixed one, and returns when the exception goes', async () => {
  const catalog = await openCatalog(app, 'a local catalog', unlabelled());
  const exception = {
    action: 'suppress',
    detector: 'pii-regression',
    asset: CUSTOMERS,
    reason: 'Test data.',
  };
  await expect(catalog.editPolicy({ exceptions: [{ ...exception, reason: ' ' }] })).rejects.toThrow(
    'Give a reason',
  );
  await catalog.editPolicy({ exceptions: [exception] });
  const [{ id }] = await catalog.findings();
  const view = () => app.api.findings.get({ ...catalog, id });
  expect(await view()).toMatchObject({
    shelf: 'dismissed',
    dismissal: { cause: 'exception', reason: 'Test data.', by: 'tester' },
  });
  expect(await app.api.findings.reopen({ ...catalog, ids: [id] })).toBe(0);

  await catalog.editPolicy({ exceptions: [] });
  const { shelf, history } = await view();
  expect([shelf, history.map(({ kind }) => kind)]).toEqual(['open', ['reopened', 'dismissed', 'opened']]);
});

test('the console, its exported file and the policy stored in DataHub all give the same findings', async () => {
  const catalog = await openCatalog(app, 'DataHub v1.5.0', estate());
  const { url, delays } = catalog.standIn;
  // The index must not decide whether a scan sees the policy.
  delays.index = 600_000;
  const scan = async (...more) => {
    const { findings } = await lineamentJson(['scan', '--from', url, ...more], { DATAHUB_GMS_TOKEN: TOKEN });
    return findings.map(({ id }) => id);
  };
  const atFirst = await scan();
  // Long enough to be stored in several pieces.
  const people = Array.from({ length: 900 }, (_, at) => `résident😀${at}`);
  await catalog.editPolicy({
    pii: { columnNames: ['badge number'], people },
    writeBack: { storePolicy: true },
  });
  const [{ id }] = await catalog.findings({ detector: ['lineage-break'] });
  await app.api.findings.dismiss({ ...catalog, ids: [id], reason: 'Being rebuilt.' });
  await catalog.settled();

  const expected = await openIds(catalog);
  expect(expected).not.toEqual(atFirst);
  expect(await scan()).toEqual(expected);
  const file = join(scratch.folder, 'policy.yaml');
  writeFileSync(file, await app.api.policy.export(catalog));
  expect(await scan('--policy', file)).toEqual(expected);
  writeFileSync(file, '{}');
  expect(await scan('--policy', file)).toEqual(atFirst);

  // A second console takes the policy up, but not the leave to write.
  const catalogId = await app.api.catalogs.connect({ name: 'Second', url, token: TOKEN });
  await app.waitForScan(catalogId);
  expect((await app.findings(catalogId, { status: ['open'] })).map((finding) => finding.id)).toEqual(
    expected,
  );
  expect(await app.api.policy.get({ catalogId })).toMatchObject({
    version: 1,
    policy: { writeBack: { storePolicy: false } },
  });
  await app.api.catalogs.remove({ catalogId });
});

test('a stored policy that is damaged stops a scan that would use it, and no other', async () => {
  const damaged = aspects(urn('lineament:policy'), {
    datasetProperties: {
      customProperties: { 'lineament.policy.pieces': '2', 'lineament.policy.1': '{"pii":' },
    },
  });
  const [file, policy] = ['export.json', 'empty.yaml'].map((name) => join(scratch.folder, name));
  writeFileSync(file, JSON.stringify([...people(), damaged].flat()));
  writeFileSync(policy, '{}');
  expect(await lineament(['scan', '--from', file])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('is not whole'),
  });
  expect(await lineament(['scan', '--from', file, '--policy', policy])).toMatchObject({ code: 0 });
});

test.each([
  ['backlog', (selection) => app.api.findings.accept(selection)],
  ['dismissed', (selection) => app.api.findings.dismiss({ ...selection, reason: 'Masked' })],
])(
  'a finding stays %s while the policy hides a part or all of it, and shows it again',
  async (shelf, decide) => {
    const catalog = await openCatalog(app, 'a local catalog', unlabelled());
    const suppressing = (...columns) =>
      columns.map((column) => ({
        action: 'suppress',
        detector: 'pii-regression',
        asset: CUSTOMERS,
        column,
        reason: 'Ours.',
      }));
    const shelfAfter = async (changes) => {
      await catalog.editPolicy(changes);
      await catalog.ingest([]);
      return (await catalog.findings())[0].shelf;
    };
    await catalog.editPolicy({ exceptions: suppressing('phone') });
    await decide({ ...catalog, ids: await openIds(catalog) });
    expect([
      await shelfAfter({ exceptions: suppressing('phone', 'email') }),
      await shelfAfter({ scope: { exclude: ['dw.crm.*'] } }),
      await shelfAfter({ scope: {}, exceptions: suppressing('phone') }),
      // Nobody has decided on this column.
      await shelfAfter({ exceptions: [] }),
    ]).toEqual([shelf, 'dismissed', shelf, 'open']);
  },
);

test('a finding that is set aside cannot be approved from an earlier preview', async () => {
  const catalog = await openCatalog(app, 'a local catalog', unlabelled());
  const preview = await catalog.preview('pii-regression');
  await catalog.editPolicy({ scope: { exclude: ['dw.crm.*'] } });
  expect(await catalog.approve(ticked(preview))).toMatchObject([
    { outcome: 'refused', reason: 'The policy sets this finding aside.' },
  ]);
});

test('a declared key reaches its table at once, and replaces an earlier word on the column', async () => {
  const name = 'owner (a, b)';
  const catalog = await openCatalog(app, 'a local catalog', [
    table('dw.crm.customers', 'id, email'),
    table('dw.crm.notes', [name, 'phone']),
  ]);
  const column = { asset: urn('dw.crm.notes'), column: name };
  const start = { asset: urn('dw.crm.customers'), column: 'id' };
  const declare = (references) => app.api.policy.declareKey({ ...catalog, column, references });
  const planNow = async () => (await app.api.privacy.subject({ ...catalog, ...start })).plan;
  expect((await planNow()).unreachable).toMatchObject([{ asset: column.asset, takesKey: true }]);

  await expect(declare({ ...start, column: 'typo' })).rejects.toThrow('no such column');
  await expect(declare(column)).rejects.toThrow('two different columns');
  await declare({ ...start, column: 'email' });
  await declare(start);
  expect((await planNow()).tables.map(({ columns }) => columns[0])).toEqual([name, 'id']);
  expect((await app.api.policy.get(catalog)).policy.privacy.keys).toHaveLength(1);
});
