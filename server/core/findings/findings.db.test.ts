import { afterEach, describe, expect, test, vi } from 'vitest';
import { aspects, table, urn } from '@/test/records';
import { useServices } from '@/test/services';
import { shop } from '@/test/shop';

const harness = useServices();
const { importCatalog, rescan, findings } = harness;
afterEach(() => vi.useRealTimers());

/** A scanned catalog, with shortcuts to its personal-data finding. */
async function openCatalog(records = shop()) {
  const catalogId = await importCatalog(records);
  const [{ id }] = await findings(catalogId, { detector: ['pii-regression'] });
  const get = () => harness.api.findings.get({ catalogId, id });
  return {
    catalogId,
    id,
    get,
    dismiss: (options = {}) =>
      harness.api.findings.dismiss({ catalogId, ids: [id], reason: 'Masked downstream', ...options }),
    async statusAfter(content) {
      await rescan(catalogId, content);
      return (await get()).shelf;
    },
    history: async () => (await get()).history.map(({ kind }) => kind).reverse(),
  };
}

describe('a finding', () => {
  test('resolves when it is fixed, and regresses when it comes back', async () => {
    const { catalogId, statusAfter, history } = await openCatalog();
    expect(await statusAfter(shop({ isLabelled: true }))).toBe('resolved');
    expect(await harness.api.findings.overview({ catalogId })).toMatchObject({
      fixed: { count: 1 },
      appeared: { count: 0 },
      trend: [
        { high: 2, low: 1 },
        { high: 1, low: 1 },
      ],
    });
    expect(await statusAfter(shop())).toBe('regressed');
    expect(await statusAfter(shop())).toBe('regressed');
    expect(await history()).toEqual(['opened', 'resolved', 'regressed']);
  });

  test.each([
    ['its asset is missing from the export', table('other', 'id')],
    ['its asset has lost its schema', table('a')],
    [
      'its schema record is malformed',
      [...table('a'), ...aspects(urn('a'), { schemaMetadata: { fields: 1 } })],
    ],
  ])('does not resolve when %s', async (_, records) => {
    const { statusAfter, get } = await openCatalog(table('a', 'email'));
    expect(await statusAfter(records)).toBe('open');
    expect((await get()).isUnconfirmed).toBe(true);
  });

  test('does not resolve when the column lineage that proved it is lost', async () => {
    const source = table('customers', 'notes #PII');
    const { statusAfter, get } = await openCatalog([
      source,
      table('x', 'notes', { from: { notes: 'customers/notes' } }),
    ]);
    expect(await statusAfter([source, table('x', 'notes', { reads: ['customers'] })])).toBe('open');
    expect((await get()).isUnconfirmed).toBe(true);
  });

  test('resolves when its asset is soft-deleted', async () => {
    const { statusAfter } = await openCatalog(table('a', 'email'));
    expect(await statusAfter(table('a', 'email', { removed: true }))).toBe('resolved');
  });

  test('keeps text that Postgres cannot store', async () => {
    const catalogId = await importCatalog(
      table('a', 'email', { datasetProperties: { name: 'nul\0 half\ud83d' } }),
    );
    expect((await findings(catalogId, { search: 'nul\0' }))[0].title).toContain('nul\ufffd half\ufffd');
  });
});

describe('a dismissal', () => {
  test('needs a reason, and is recorded once however often it is sent', async () => {
    const { dismiss, get } = await openCatalog();
    await expect(dismiss({ reason: '  ' })).rejects.toThrow('Give a reason');
    expect((await Promise.all([dismiss(), dismiss()])).sort()).toEqual([0, 1]);
    const { history, dismissal } = await get();
    expect(dismissal).toMatchObject({ by: 'tester', reason: 'Masked downstream', until: null });
    expect(history).toMatchObject([{ kind: 'dismissed', actor: 'tester' }, { kind: 'opened' }]);
    expect(Math.abs(Date.parse(history[0].at) - Date.parse(dismissal.at))).toBeLessThan(60_000);
  });

  test('survives rescans and a flicker, but not a new column', async () => {
    const { dismiss, statusAfter, get } = await openCatalog();
    await dismiss();
    expect(await statusAfter()).toBe('dismissed');
    expect(await statusAfter(shop({ isLabelled: true }))).toBe('resolved');
    expect(await statusAfter(shop())).toBe('dismissed');
    expect(await statusAfter(shop({ extraColumn: 'phone' }))).toBe('open');
    expect((await get()).history[0]).toMatchObject({ kind: 'worsened', note: 'Gained phone.' });
    expect(await statusAfter(shop())).toBe('open');
  });

  test('ends when the severity rises', async () => {
    const people = (columns) => table('people', columns);
    const { dismiss, statusAfter, get } = await openCatalog([people('code "Contains PII"')]);
    await dismiss();
    expect(
      await statusAfter([
        people('code "Contains PII"'),
        table('b', 'ssn', { from: { ssn: 'people/code as IDENTITY' } }),
      ]),
    ).toBe('open');
    expect((await get()).history[0].note).toBe('Rose from medium to high.');
  });

  test('follows its asset to a new URN and back', async () => {
    const model = table('dbt:db.a', 'email');
    const { catalogId, dismiss, statusAfter } = await openCatalog(model);
    await dismiss();
    expect(await statusAfter([model, table('db.a', 'email')])).toBe('dismissed');
    expect(await statusAfter(model)).toBe('dismissed');
    expect(await findings(catalogId, { detector: ['pii-regression'] })).toHaveLength(1);
  });

  test('survives the arrival of a new upstream', async () => {
    const { dismiss, statusAfter } = await openCatalog(table('customers', 'email'));
    await dismiss();
    expect(
      await statusAfter([
        table('raw', 'email'),
        table('customers', 'email', { from: { email: 'raw/email' } }),
      ]),
    ).toBe('dismissed');
  });

  test('of an ownership gap does not hide the next unowned table', async () => {
    const records = [table('other.owned', 'id', { owners: ['ana'] }), table('s.tmp', 'id')];
    const catalogId = await importCatalog(records);
    const [{ id }] = await findings(catalogId);
    await harness.api.findings.dismiss({ catalogId, ids: [id], reason: 'Scratch table' });
    await rescan(catalogId, [...records, table('s.payments', 'id')]);
    expect((await harness.api.findings.get({ catalogId, id })).history[0]).toMatchObject({
      kind: 'worsened',
      note: 'Gained payments.',
    });
  });

  test('expires on time, with no scan', async () => {
    const { dismiss, get, history } = await openCatalog();
    await expect(dismiss({ until: '2020-01-01T00:00:00Z' })).rejects.toThrow('in the future');
    const until = new Date(Date.now() + 3_600_000).toISOString();
    await dismiss({ until });
    expect(await get()).toMatchObject({ shelf: 'dismissed', dismissal: { until } });
    vi.useFakeTimers({ toFake: ['Date'], now: Date.parse(until) + 1 });
    expect(await get()).toMatchObject({ shelf: 'open', dismissal: null });
    expect(await history()).toEqual(['opened', 'dismissed', 'expired']);
  });
});

test('after the backlog is accepted, the inbox holds only what is new or worse', async () => {
  const catalogId = await importCatalog(shop());
  const inbox = async () => (await harness.api.findings.list({ catalogId })).items.map(({ title }) => title);
  expect(await harness.api.findings.accept({ catalogId, ids: null })).toBe(3);
  await rescan(catalogId);
  expect(await inbox()).toEqual([]);
  await rescan(catalogId, [
    ...shop({ extraColumn: 'phone' }),
    ...table('leads', 'email', { owners: ['ana'] }),
  ]);
  expect(await inbox()).toEqual([
    'Personal data from customers loses its label',
    'Unlabelled personal data in leads',
  ]);
  expect(await findings(catalogId, { status: ['backlog'] })).toHaveLength(2);
});

test('the inbox filters, counts, groups, pages and exports', async () => {
  const catalogId = await importCatalog(shop());
  const { api } = harness;
  const detectors = async (filter) => (await findings(catalogId, filter)).map(({ detector }) => detector);
  expect(await detectors({ severity: ['low'] })).toEqual(['ownership-gap']);
  expect(
    await detectors({
      platform: ['dbt'],
      domain: ['Sales'],
      owner: ['data-platform'],
      environment: ['PROD'],
    }),
  ).toEqual(['pii-regression']);
  expect(await detectors({ owner: ['(none)'] })).toEqual(['lineage-break', 'ownership-gap']);
  expect(await detectors({ search: 'MAILING contact' })).toEqual(['pii-regression']);
  expect(await detectors({ search: "%' OR 1=1 --" })).toEqual([]);
  expect(await detectors({ asset: urn('dw.finance.margins') })).toEqual(['lineage-break', 'ownership-gap']);

  expect(await api.findings.facets({ catalogId, severity: ['low'] })).toMatchObject({
    severity: [
      { value: 'high', count: 2 },
      { value: 'low', count: 1 },
    ],
    detector: [{ value: 'ownership-gap', count: 1 }],
  });
  const first = await api.findings.list({ catalogId, groupBy: 'owner', limit: 2 });
  const second = await api.findings.list({ catalogId, groupBy: 'owner', limit: 2, cursor: first.nextCursor });
  expect([...first.items, ...second.items].map(({ group }) => group)).toEqual([
    'data-platform',
    '(none)',
    '(none)',
  ]);
  expect([first.total, second.nextCursor]).toEqual([3, null]);

  expect(await api.findings.badges({ catalogId, assets: [urn('dw.finance.margins')] })).toEqual([
    { asset: urn('dw.finance.margins'), count: 2, severity: 'high' },
  ]);
  expect((await api.findings.csv({ catalogId, severity: ['high'] })).trim().split('\r\n')).toHaveLength(3);
  const grouped = (await api.findings.csv({ catalogId, groupBy: 'owner' })).trim().split('\r\n');
  expect(grouped.map((line) => line.split(',')).map((cells) => [cells[0], cells.at(-1)])).toEqual([
    ['id', 'group'],
    ...[...first.items, ...second.items].map(({ id, group }) => [id, group]),
  ]);
});
