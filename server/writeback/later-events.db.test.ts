// What happens to an approval when the catalog, the policy or another decision moves on after it.
import { expect, test } from 'vitest';
import { essenceOf, ticked } from '@/test/approving';
import { eventually } from '@/test/eventually';
import { broken, CUSTOMERS, columnLabels, MARGINS, OWNED, people, unlabelled } from '@/test/faulty-records';
import { aspects, table, tags, urn } from '@/test/records';
import { useServices } from '@/test/services';
import { openCatalog } from '@/test/write-back';

const app = useServices();
const open = (records) => openCatalog(app, 'DataHub v1.5.0', records);
const tagged = (...columns) => [
  aspects(CUSTOMERS, {
    editableSchemaMetadata: {
      editableSchemaFieldInfo: columns.map((fieldPath) => ({ fieldPath, globalTags: tags(['PII']) })),
    },
  }),
];
const ALL = ['email', 'phone', 'date_of_birth'];
const taggedIn = async (catalog) =>
  Object.entries(columnLabels(await catalog.aspects(CUSTOMERS))).flatMap(([name, labels]) =>
    labels.includes('PII') ? name : [],
  );
const refusing = (catalog, pattern, status = 403) => {
  catalog.standIn.sabotage = ({ name }) => (pattern?.test(name) ? status : null);
};
const incidentStates = async (catalog) =>
  (await catalog.ofType('incident')).map(({ incidentInfo }) => incidentInfo.status.state);

test('a label that was wiped, and that a person put back, is not ours to undo', async () => {
  const catalog = await open(unlabelled());
  const [{ approvalId }] = await catalog.approve(ticked(await catalog.preview('pii-regression')));
  await catalog.ingest(tagged('email'));
  await catalog.ingest(tagged(...ALL));
  await catalog.undo(approvalId);
  expect(await taggedIn(catalog)).toEqual(['phone', 'date_of_birth']);
});

test.each([429, 500])(
  'a label that kept failing with %i, and that a person then added, is not ours to undo',
  async (status) => {
    const catalog = await open(unlabelled());
    refusing(catalog, /addTags/, status);
    const [{ approvalId }] = await catalog.approve(ticked(await catalog.preview('pii-regression')));
    catalog.standIn.ingest(tagged(...ALL).flat());
    await catalog.undo(approvalId);
    expect(await taggedIn(catalog)).toEqual(ALL);
  },
);

test('undoing a fix of one part does not make its finding worse, and a later column does', async () => {
  const catalog = await open(unlabelled());
  const item = ticked(await catalog.preview('pii-regression'), ({ column }) => column === 'email');
  const [{ approvalId }] = await catalog.approve(item);
  await catalog.undo(approvalId);
  const appeared = async () => (await app.api.findings.overview(catalog)).appeared.count;
  expect(await appeared()).toBe(0);
  await catalog.ingest([
    table('dw.crm.customers', 'customer_id:number, email, phone, date_of_birth:date, last_name', OWNED),
  ]);
  expect(await appeared()).toBe(1);
});

test('a copy is not deprecated once the table to keep has been', async () => {
  const columns = 'order_ref, placed_on, channel, discount_rate, net_amount, warehouse_code';
  const catalog = await open([
    ...people(),
    ...['orders', 'orders_copy'].map((name) => table(`dw.sales.${name}`, columns, OWNED)),
  ]);
  refusing(catalog, /updateDeprecation/);
  const [{ approvalId }] = await catalog.approve(ticked(await catalog.preview('silent-duplicate')));
  refusing(catalog, null);
  const preview = await catalog.preview('silent-duplicate');
  catalog.standIn.ingest(
    aspects(urn('dw.sales.orders'), { deprecation: { deprecated: true, note: 'Use the copy.' } }),
  );

  const [{ outcome, preview: next }] = await catalog.approve(ticked(preview));
  expect([outcome, next.steps[0].obstacle]).toEqual([
    'changed',
    expect.stringContaining('deprecated itself'),
  ]);
  await app.api.approvals.retry({ ...catalog, approvalId });
  await catalog.settled();
  expect((await catalog.aspects(urn('dw.sales.orders_copy'))).deprecation).toBeUndefined();
});

test('a retry does not overrule a later exception, and a later approval replaces the failed one', async () => {
  const catalog = await open(unlabelled());
  refusing(catalog, /addTags/);
  const { id, groups, ...preview } = await catalog.preview('pii-regression');
  const [{ approvalId }] = await catalog.approve(ticked({ id, ...preview }));
  refusing(catalog, null);
  await app.api.approvals.notPersonal({ ...catalog, id, group: groups[1].key, reason: 'A switchboard.' });
  await catalog.settled();
  await expect(app.api.approvals.retry({ ...catalog, approvalId })).rejects.toThrow('policy has changed');

  const [second] = await catalog.approve(ticked((await app.api.approvals.queue(catalog)).proposals[0]));
  expect(await taggedIn(catalog)).toEqual(['email', 'date_of_birth']);
  expect(await app.api.approvals.trackRecord(catalog)).toMatchObject([{ applied: 1, verified: 1 }]);
  await catalog.undo(second.approvalId);
  expect(await taggedIn(catalog)).toEqual([]);
});

test('approving again after a failed undo keeps one incident, and that undo can no longer strip it', async () => {
  const catalog = await open(broken());
  const before = essenceOf(await catalog.entities());
  const [first] = await catalog.approve(ticked(await catalog.preview('lineage-break')));
  refusing(catalog, /updateIncidentStatus|removeLink/);
  await catalog.undo(first.approvalId);
  refusing(catalog, null);
  const [second] = await catalog.approve(ticked(await catalog.preview('lineage-break')));
  await app.api.approvals.retry({ ...catalog, approvalId: (await catalog.approvals())[1].id });
  await catalog.settled();
  expect([
    await incidentStates(catalog),
    (await catalog.aspects(MARGINS)).institutionalMemory.elements.length,
  ]).toEqual([['ACTIVE'], 1]);
  expect(await app.api.approvals.progress(catalog)).toMatchObject({ failed: 0 });

  await catalog.undo(second.approvalId);
  expect(essenceOf(await catalog.entities())).toEqual(before);
});

test('an approval that is queued behind an undo gets the tag that they share', async () => {
  const catalog = await open([...broken(), table('dw.crm.customers', 'id, region, segment', OWNED)]);
  await catalog.ingest([table('dw.crm.customers', 'id', OWNED)]);
  const [first] = await catalog.approve(ticked(await catalog.preview('schema-drift')));
  const items = [
    ticked(await catalog.preview('lineage-break')),
    ticked(await catalog.preview('schema-drift', {}, 1)),
  ];
  let resume = null;
  catalog.standIn.sabotage = ({ isWrite }) =>
    isWrite && !resume
      ? new Promise((resolve) => {
          resume = resolve;
        })
      : null;

  await app.api.approvals.approve({ ...catalog, items: [items[0]] });
  await eventually(() => expect(resume).not.toBeNull());
  await app.api.approvals.undo({ ...catalog, approvalId: first.approvalId });
  await app.api.approvals.approve({ ...catalog, items: [items[1]] });
  resume(null);
  await catalog.settled();
  expect((await catalog.aspects(CUSTOMERS)).globalTags).toEqual(tags(['Schema drift']));
});

test('a dismissal closes the incident, and one that a person resolved is followed by a new one', async () => {
  const catalog = await open(broken());
  await catalog.approve(ticked(await catalog.preview('lineage-break')));
  const [entity, { incidentInfo }] = [...catalog.standIn.entities].find(([name]) =>
    name.includes(':incident:'),
  );
  catalog.standIn.ingest(
    aspects(entity, { incidentInfo: { ...incidentInfo, status: { state: 'RESOLVED' } } }),
  );
  const preview = await catalog.preview('lineage-break');
  await catalog.approve(ticked(preview));
  expect(await incidentStates(catalog)).toEqual(['RESOLVED', 'ACTIVE']);

  await app.api.findings.dismiss({ ...catalog, ids: [preview.id], reason: 'Meant.' });
  await catalog.settled();
  expect(await incidentStates(catalog)).toEqual(['RESOLVED', 'RESOLVED']);

  await app.api.findings.reopen({ ...catalog, ids: [preview.id] });
  await catalog.settled();
  expect(await incidentStates(catalog)).toEqual(['RESOLVED', 'ACTIVE']);
});

test.each([null, /updateIncidentStatus/])(
  'reopening restores all that a dismissal took back, for the approval to undo (refusing %s)',
  async (refused) => {
    const catalog = await open(broken());
    const before = essenceOf(await catalog.entities());
    const preview = await catalog.preview('lineage-break');
    const [{ approvalId }] = await catalog.approve(ticked(preview));
    const recorded = await catalog.aspects(MARGINS);
    refusing(catalog, refused);
    await app.api.findings.dismiss({ ...catalog, ids: [preview.id], reason: 'A slip.' });
    await catalog.settled();
    refusing(catalog, null);
    await app.api.findings.reopen({ ...catalog, ids: [preview.id] });
    await catalog.settled();
    expect(await incidentStates(catalog)).toEqual(['ACTIVE']);
    expect(await catalog.aspects(MARGINS)).toEqual(recorded);
    expect(await app.api.approvals.progress(catalog)).toMatchObject({ failed: 0, waiting: 0 });

    await catalog.undo(approvalId);
    expect(essenceOf(await catalog.entities())).toEqual(before);
  },
);

test('on a local catalog, a bulk approval spans transactions, and each part is verified and undone alone', async () => {
  const tables = Array.from({ length: 45 }, (_, at) =>
    table(`dw.crm.customers_${at}`, `email, phone, own_${at}`, OWNED),
  );
  const catalog = await openCatalog(app, 'a local catalog', [...people(), ...tables]);
  const { catalogId } = catalog;
  const { proposals } = await app.api.approvals.queue({ catalogId, detector: 'pii-regression' });
  const items = proposals.map((proposal) => ticked(proposal));
  const results = await catalog.approve(items[0], ...items);
  expect(results.map(({ outcome }) => outcome)).toEqual([
    'approved',
    'already-approved',
    ...Array(44).fill('approved'),
  ]);
  expect(await app.api.approvals.trackRecord({ catalogId })).toMatchObject([{ verified: 45 }]);
  const { db } = app.services;
  // Four labels for each table, and the three tags once.
  expect(await db.auditEntry.count({ where: { catalogId, action: 'sent' } })).toBe(45 * 4 + 3);

  await catalog.undo(results[30].approvalId);
  const open = await catalog.findings({ detector: ['pii-regression'], status: ['open'] });
  expect(open.map(({ id }) => id)).toEqual([results[30].id]);
});

test('on a local catalog, the source decides once it has taken a change in', async () => {
  const catalog = await openCatalog(app, 'a local catalog', unlabelled());
  const exported = async () => JSON.parse(await app.api.approvals.exportChanges(catalog));
  const shelf = async () => (await catalog.findings())[0].shelf;
  await catalog.approve(ticked(await catalog.preview('pii-regression')));
  await catalog.ingest(await exported());
  await catalog.ingest(tagged());
  expect([await exported(), await shelf()]).toEqual([[], 'regressed']);

  const [{ approvalId }] = await catalog.approve(ticked(await catalog.preview('pii-regression')));
  await catalog.ingest(await exported());
  await catalog.undo(approvalId);
  expect(await exported()).toHaveLength(6);
  await catalog.ingest(await exported());
  await catalog.ingest(tagged(...ALL));
  expect([await exported(), await shelf()]).toEqual([[], 'resolved']);
});

test('a policy that is no longer kept in DataHub is removed from it', async () => {
  const catalog = await open(broken());
  const isRemoved = async () => (await catalog.aspects(urn('lineament:policy'))).status.removed;
  const states = [];
  for (const storePolicy of [true, false, true]) {
    await catalog.editPolicy({ writeBack: { storePolicy } });
    states.push(await isRemoved());
  }
  expect(states).toEqual([false, true, false]);
});
