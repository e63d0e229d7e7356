import { expect, test } from 'vitest';
import { essenceOf, ticked } from '@/test/approving';
import { eventually } from '@/test/eventually';
import { broken, CUSTOMERS, columnLabels, MARGINS, OWNED, people, unlabelled } from '@/test/faulty-records';
import { aspects, table, tags } from '@/test/records';
import { useServices } from '@/test/services';
import { openCatalog } from '@/test/write-back';

const app = useServices();
const open = (records, version = 'v1.7.0') => openCatalog(app, `DataHub ${version}`, records);
const unchanged = () => JSON.parse(JSON.stringify(unlabelled().flat()));

/** How often the catalog holds each of the changes that the personal data finding offers, for one of its columns. */
async function tally(catalog) {
  const { structuredProperties, institutionalMemory, ...customers } = await catalog.aspects(CUSTOMERS);
  const labels = columnLabels(customers);
  const tagged = (name) => (labels.email ?? []).filter((label) => label === name).length;
  const defined = (await catalog.ofType('tag')).map(({ tagProperties }) => tagProperties?.name);
  return {
    'Create the tag PII': Number(defined.includes('PII')),
    'Create the tag Email Address': Number(defined.includes('Email Address')),
    'Add the tag PII email': tagged('PII'),
    'Add the tag Email Address email': tagged('Email Address'),
    'Raise an incident with the proof': (await catalog.ofType('incident')).length,
    'Create the property Lineament findings': (await catalog.ofType('structuredProperty')).length,
    'Add a value of the property Lineament findings': structuredProperties?.properties[0].values.length ?? 0,
    'Add a link to the finding': institutionalMemory?.elements.length ?? 0,
    'Publish a document with the proof': (await catalog.ofType('document')).length,
  };
}

async function finished(catalog, approvalId) {
  const check = async () => {
    const { status } = await app.services.db.approval.findUnique({ where: { id: approvalId } });
    expect(status).not.toBe('pending');
  };
  await eventually(check);
  return app.api.approvals.writes({ ...catalog, approvalId });
}

const nameOf = ({ action, subject }) => [action, ...subject.split('.').slice(1)].join(' ');

test.each([500, 429, 403, 'graphql-500', 'lost-reply'])(
  'with %s at each step in turn, every change is made once, or is reported as missing',
  { timeout: 240_000 },
  async (fault) => {
    const catalog = await open(unlabelled());
    const { standIn } = catalog;
    let stepsLeft = Number.POSITIVE_INFINITY;
    let failures = 0;
    standIn.sabotage = ({ name, isWrite }) => {
      // Scans fail, so that the finding stays as it is from one round to the next. They run beside the rounds,
      // and begin by asking where the change feed ends, which must not take a fault that is meant for a write.
      if (name === 'poll' || name === 'scroll') return 403;
      return (isWrite || fault !== 'graphql-500') && stepsLeft-- === 0 ? fault : null;
    };

    let step = 0;
    for (; ; step++) {
      standIn.replace(unchanged());
      const item = ticked(
        await catalog.preview('pii-regression'),
        ({ role, column }) => role === 'record' || column === 'email',
      );
      const [{ approvalId }] = await app.api.approvals.approve({ ...catalog, items: [item] });
      stepsLeft = step;
      const writes = await finished(catalog, approvalId);
      const wasHit = stepsLeft < 0;
      stepsLeft = Number.POSITIVE_INFINITY;

      const counts = await tally(catalog);
      expect(writes.map(nameOf).sort()).toEqual(Object.keys(counts).sort());
      for (const write of writes) {
        if (write.status === 'confirmed') expect(counts[nameOf(write)], nameOf(write)).toBe(1);
        else
          expect(write).toMatchObject({
            status: 'failed',
            error: expect.stringMatching(/privilege|does not exist|Definition/),
          });
      }
      if (writes.some(({ status }) => status === 'failed')) {
        failures++;
        await app.api.approvals.retry({ ...catalog, approvalId });
        await finished(catalog, approvalId);
      }
      expect(Object.values(await tally(catalog))).toEqual(writes.map(() => 1));
      if (!wasHit) break;
    }
    expect(step).toBeGreaterThanOrEqual(fault === 'graphql-500' ? 9 : 25);
    // Only a refusal needs a person.
    expect(failures).toBe(fault === 403 ? step : 0);
  },
);

test('a missing privilege is named, the other changes are made, and an undo takes back only those', async () => {
  const catalog = await open(broken());
  const before = essenceOf(await catalog.entities());
  catalog.standIn.sabotage = ({ name }) => (name === 'upsertLink' ? 403 : null);
  const [{ approvalId }] = await catalog.approve(ticked(await catalog.preview('lineage-break')));
  const [missing, ...others] = await finished(catalog, approvalId);
  expect(missing).toMatchObject({
    action: 'Add a link to the finding',
    error: expect.stringContaining('Edit Links'),
  });
  expect(others.map(({ status }) => status)).not.toContain('failed');
  expect(await app.api.approvals.progress(catalog)).toMatchObject({ failed: 1 });
  expect(await app.api.approvals.trackRecord(catalog)).toEqual([]);

  await catalog.undo(approvalId);
  expect(catalog.standIn.writes.map(({ name }) => name)).not.toContain('removeLink');
  expect(essenceOf(await catalog.entities())).toEqual(before);
  expect(await app.api.approvals.progress(catalog)).toMatchObject({ failed: 0 });
});

test('a write that DataHub accepts and never shows is failed, not confirmed', async () => {
  const catalog = await open(broken());
  catalog.standIn.delays.read = 60_000;
  const item = ticked(await catalog.preview('lineage-break'), ({ action }) => action.includes('link'));
  const [{ approvalId }] = await catalog.approve(item);
  expect(await finished(catalog, approvalId)).toMatchObject([
    { error: expect.stringContaining('still does not show it') },
  ]);

  catalog.standIn.delays.read = 0;
  await app.api.approvals.retry({ ...catalog, approvalId });
  expect(await finished(catalog, approvalId)).toMatchObject([{ status: 'confirmed', wasUnneeded: false }]);
});

test.each(['v1.5.0', 'v1.7.0'])(
  'on a slow %s, findings on one asset all survive and no writes overlap',
  async (version) => {
    const catalog = await open(broken(['a', 'b', 'c', 'd']), version);
    Object.assign(catalog.standIn.delays, { edit: 25, read: 60, index: 2_000, definition: 400 });
    const { proposals } = await app.api.approvals.queue(catalog);
    await catalog.approve(...proposals.map((preview) => ticked(preview)));
    const { structuredProperties, institutionalMemory } = await catalog.aspects(MARGINS);
    expect(structuredProperties.properties[0].values).toHaveLength(4);
    expect(institutionalMemory.elements).toHaveLength(4);
    expect((await catalog.approvals()).map(({ status }) => status)).toEqual(Array(4).fill('confirmed'));
  },
);

test('a tag that ingestion wipes brings the finding back as regressed, and can be approved and undone again', async () => {
  const catalog = await open(unlabelled());
  await catalog.approve(ticked(await catalog.preview('pii-regression')));
  await catalog.ingest([aspects(CUSTOMERS, { editableSchemaMetadata: { editableSchemaFieldInfo: [] } })]);
  expect(await catalog.findings()).toMatchObject([{ shelf: 'regressed' }]);
  expect(await app.api.approvals.trackRecord(catalog)).toMatchObject([
    { applied: 1, verified: 1, regressed: 1 },
  ]);

  const [{ approvalId }] = await catalog.approve(
    ticked((await app.api.approvals.queue(catalog)).proposals[0]),
  );
  expect(await catalog.findings()).toMatchObject([{ shelf: 'resolved' }]);
  await catalog.undo(approvalId);
  expect(Object.values(columnLabels(await catalog.aspects(CUSTOMERS))).flat()).toEqual([]);
});

test('a label that somebody else adds first is not ours to undo', async () => {
  const catalog = await open([
    ...unlabelled(),
    aspects('urn:li:tag:PII', { tagProperties: { name: 'PII' } }),
  ]);
  const theirs = { editableSchemaFieldInfo: [{ fieldPath: 'phone', globalTags: tags(['PII']) }] };
  catalog.standIn.ingest(aspects(CUSTOMERS, { editableSchemaMetadata: theirs }));
  const [{ approvalId }] = await catalog.approve(ticked(await catalog.preview('pii-regression')));
  await catalog.undo(approvalId);
  expect(columnLabels(await catalog.aspects(CUSTOMERS))).toEqual({
    email: [],
    phone: ['PII'],
    date_of_birth: [],
  });
});

test('a label that two approvals need stays until both are undone', async () => {
  const catalog = await open([
    ...people(),
    table('dw.a.customers', 'email', OWNED),
    table('dw.b.leads', 'email', OWNED),
    table('dw.crm.customers', 'email', {
      ...OWNED,
      upstreamLineage: {
        fineGrainedLineages: ['a.customers', 'b.leads'].map((source) => ({
          upstreams: [
            `urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:snowflake,dw.${source},PROD),email)`,
          ],
          downstreams: [`urn:li:schemaField:(${CUSTOMERS},email)`],
          transformOperation: 'IDENTITY',
        })),
      },
    }),
  ]);
  const { proposals } = await app.api.approvals.queue(catalog);
  const results = await catalog.approve(...proposals.map((preview) => ticked(preview)));
  const labels = [];
  for (const { approvalId } of results) {
    await catalog.undo(approvalId);
    labels.push(columnLabels(await catalog.aspects(CUSTOMERS)).email);
  }
  expect(labels).toEqual([['PII', 'Email Address'], []]);
  expect((await catalog.findings()).map(({ shelf }) => shelf)).toEqual(['open', 'open']);
});

test('what a person wrote on an incident survives its closing', async () => {
  const catalog = await open(broken());
  await catalog.approve(ticked(await catalog.preview('lineage-break')));
  const [urn, { incidentInfo }] = [...catalog.standIn.entities].find(([name]) => name.includes(':incident:'));
  await catalog.ingest([
    aspects(urn, { incidentInfo: { ...incidentInfo, description: 'We are on it.' } }),
    table('dw.legacy.rates', 'rate:number', OWNED),
  ]);
  expect((await catalog.aspects(urn)).incidentInfo).toMatchObject({
    description: 'We are on it.',
    status: { state: 'RESOLVED' },
  });
});

test('bulk approval reports each item, and one that has changed holds up no other', async () => {
  const catalog = await open([...unlabelled(), ...broken()]);
  const [labels, incident] = [
    await catalog.preview('pii-regression'),
    await catalog.preview('lineage-break'),
  ];
  catalog.standIn.ingest(aspects(CUSTOMERS, { editableSchemaMetadata: { editableSchemaFieldInfo: [] } }));
  const results = await catalog.approve(ticked(labels), ticked(incident), {
    id: 'none',
    basis: 0,
    digests: [],
  });
  expect(results.map(({ outcome }) => outcome)).toEqual(['changed', 'approved', 'refused']);
});

test('a fix holds until its undo has been written', async () => {
  const catalog = await open(unlabelled());
  const [{ approvalId }] = await catalog.approve(ticked(await catalog.preview('pii-regression')));
  let release = () => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  catalog.standIn.sabotage = ({ isWrite }) => (isWrite ? released : null);
  await app.api.approvals.undo({ ...catalog, approvalId });
  expect(await app.api.approvals.trackRecord(catalog)).toMatchObject([{ held: 1, undone: 0 }]);
  release();
  await catalog.settled();
  expect(await app.api.approvals.trackRecord(catalog)).toMatchObject([{ held: 0, undone: 1 }]);
});

test('a restart finishes what was approved', async () => {
  const catalog = await open(unlabelled());
  let isHeld = true;
  catalog.standIn.sabotage = ({ name }) => (isHeld && name === 'addTags' ? new Promise(() => {}) : null);
  const item = ticked(await catalog.preview('pii-regression'));
  await app.api.approvals.approve({ ...catalog, items: [item] });
  // Both tags are created, and then the first label is held.
  await eventually(() => expect(catalog.standIn.writes).toHaveLength(2));
  await app.services.stop();
  isHeld = false;
  await app.start();
  await catalog.settled();
  expect(await catalog.approvals()).toMatchObject([{ status: 'confirmed', verdict: 'verified' }]);
});
