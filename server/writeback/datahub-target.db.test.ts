import { expect, onTestFinished, test } from 'vitest';
import { assertionInfoOf, clausesIn, ownAssertionUrn } from '@/engine/catalog/contracts/own-assertion';
import { POLICY_URN } from '@/engine/policy/stored-policy';
import { isMet, urnsToRead } from '@/engine/writeback/change';
import { DataHubClient } from '@/server/sources/datahub/client';
import { ticked } from '@/test/approving';
import { aspects, table, tags, urn } from '@/test/records';
import { useServices } from '@/test/services';
import { startStandIn, TOKEN } from '@/test/stand-in';
import { openCatalog } from '@/test/write-back';
import { conventionalUrn } from './contracts/data-contract-urn';
import { dataHubTarget } from './datahub-target';

const app = useServices();
const ORDERS = urn('dw.shop.orders');
const ASSERTION = ownAssertionUrn(ORDERS);
const CONTRACT = conventionalUrn(ORDERS);
const clause = (name) => ({ kind: 'column', column: { name, nativeType: null, type: 'string' } });
const promising = (...names) => ({ assertionInfo: assertionInfoOf(ORDERS, names.map(clause), {}) });
const labelled = (...paths) => ({
  editableSchemaMetadata: {
    editableSchemaFieldInfo: paths.map((fieldPath) => ({ fieldPath, globalTags: tags(['PII']) })),
  },
});
const withFreshness = (assertion) => ({
  dataContractProperties: { entity: ORDERS, freshness: [{ assertion }] },
});

async function targetOn(records, options) {
  const standIn = await startStandIn([table(ORDERS, 'id'), records].flat(), options);
  onTestFinished(standIn.stop);
  const target = dataHubTarget(
    await DataHubClient.connect({ url: standIn.url, token: TOKEN }),
    app.services.db,
  );
  return { standIn, target };
}

test.each([
  [
    'unlabelling a column that has gone',
    { kind: 'label', entity: ORDERS, path: 'gone', label: 'urn:li:tag:PII', aliases: null },
    false,
    [labelled('gone'), labelled('gone', 'theirs')],
  ],
  [
    'an entry in a contract',
    { kind: 'contract-entry', entity: CONTRACT, asset: ORDERS, assertion: ASSERTION },
    true,
    [withFreshness('urn:li:assertion:a'), withFreshness('urn:li:assertion:theirs')],
  ],
  [
    'a first clause',
    { kind: 'clause', entity: ASSERTION, asset: ORDERS, clause: clause('id') },
    true,
    [{}, promising('theirs')],
  ],
  [
    'removing the last clause',
    { kind: 'clause', entity: ASSERTION, asset: ORDERS, clause: clause('id') },
    false,
    [promising('id'), promising('id', 'theirs')],
  ],
  [
    'storing the policy',
    { kind: 'stored-policy', entity: POLICY_URN, properties: { a: '1' } },
    true,
    [{ datasetProperties: {} }, { datasetProperties: { customProperties: { theirs: '1' } } }],
  ],
])('%s does not overwrite what somebody has saved since the read', async (_, fact, want, [first, theirs]) => {
  const { standIn, target } = await targetOn(aspects(fact.entity, first));
  const change = { fact, want, subject: '' };
  const read = () => target.read(urnsToRead(change));
  const stale = await read();
  standIn.ingest(aspects(fact.entity, theirs));
  await expect(target.send(change, stale, async () => {})).rejects.toMatchObject({
    code: 'conflict',
    message: expect.stringMatching(/Precondition Error: .*….*Expected version -?1, actual version \d/),
  });

  await target.send(change, await read(), async () => {});
  expect(isMet(change, await read())).toBe(true);
  const held = standIn.entities.get(fact.entity);
  expect(JSON.stringify(fact.kind === 'clause' ? clausesIn(held) : held)).toContain('theirs');
});

test('an approval makes its edit again on top of the other one, and a lost reply is no conflict', async () => {
  const catalog = await openCatalog(app, 'DataHub v1.5.0', [
    table(ORDERS, ['id', 'total'], { owners: ['ann'] }),
  ]);
  const faults = {
    assertion: () => 'lost-reply',
    dataContract: () => catalog.standIn.ingest(aspects(CONTRACT, withFreshness('urn:li:assertion:theirs'))),
  };
  catalog.standIn.sabotage = ({ name }) => {
    const fault = faults[name];
    delete faults[name];
    return fault?.();
  };
  const request = { catalogId: catalog.catalogId, asset: ORDERS, column: 'total', change: { kind: 'drop' } };
  await app.api.contracts.approve({
    ...request,
    ...ticked(await app.api.contracts.preview(request), () => true),
  });
  await catalog.settled();
  expect(faults).toEqual({});
  expect((await catalog.approvals())[0]).toMatchObject({ status: 'confirmed' });
  expect((await catalog.aspects(CONTRACT)).dataContractProperties).toMatchObject({
    freshness: [{ assertion: 'urn:li:assertion:theirs' }],
    schema: [{ assertion: ASSERTION }],
  });
});

test("DataHub Cloud's 2.0 is not taken for later than 1.7, and its refusal keeps its cause", async () => {
  const { target } = await targetOn([], { front: 'cloud', version: 'v2.0.1' });
  expect(target.traits.takesMlIncidents).toBe(false);
  const asset = 'urn:li:mlModel:(urn:li:dataPlatform:mlflow,churn,PROD)';
  const fact = { kind: 'incident', entity: 'urn:li:incident:1', asset, title: 'A', text: 'B', priority: 1 };
  await expect(target.send({ fact, want: true }, new Map(), async () => {})).rejects.toThrow(
    /Validation Error: .*urn:li:incident:1.*is not a valid destination/,
  );
});

test('a document stays out of the sidebar that everybody sees', async () => {
  const { standIn, target } = await targetOn([]);
  const fact = { kind: 'document', entity: 'urn:li:document:1', title: 'A', text: 'B', assets: [ORDERS] };
  await target.send({ fact, want: true }, new Map(), async () => {});
  expect(standIn.entities.get(fact.entity).documentSettings).toEqual({ showInGlobalContext: false });
});
