import { describe, expect, test } from 'vitest';
import { ownAssertionUrn } from '@/engine/catalog/contracts/own-assertion';
import { essenceOf, ticked } from '@/test/approving';
import { schemaAssertion, schemaOf, THEIR_ASSERTION } from '@/test/contracts';
import { aspects, table, urn } from '@/test/records';
import { useServices } from '@/test/services';
import { TOKEN } from '@/test/stand-in';
import { openCatalog } from '@/test/write-back';
import { conventionalUrn } from './data-contract-urn';

const app = useServices();
const ORDERS = urn('dw.shop.orders');
const ASSERTION = ownAssertionUrn(ORDERS);
const TYPES = { id: 'NUMBER(38,0)', total: 'NUMBER(10,2)' };
const orders = (types = TYPES) => table(ORDERS, null, { ...schemaOf(types), owners: ['ann'] });

async function open(target, records) {
  const catalog = await openCatalog(app, target, records);
  const requestFor = (column, change = { kind: 'drop' }) => ({
    catalogId: catalog.catalogId,
    asset: ORDERS,
    column,
    change,
  });
  return {
    ...catalog,
    requestFor,
    async pin(column, change, isWanted) {
      const request = requestFor(column, change);
      const result = await app.api.contracts.approve({
        ...request,
        ...ticked(await app.api.contracts.preview(request), isWanted),
      });
      await catalog.settled();
      return result.approvalId;
    },
    async state() {
      const [assertion, { structuredProperties }] = [
        await catalog.aspects(ASSERTION),
        await catalog.aspects(ORDERS),
      ];
      return {
        fields: assertion.assertionInfo.schemaAssertion.schema.fields.map(
          (one) => `${one.fieldPath} ${one.nativeDataType}`,
        ),
        result: assertion.assertionRunEvent?.result.type,
        status: structuredProperties?.properties.flatMap(({ values }) => values.map(({ string }) => string)),
      };
    },
    reports: async () =>
      (await catalog.approvals()).filter(({ kind }) => kind === 'bookkeeping').map(({ title }) => title),
    violations: async () =>
      (await catalog.findings({ detector: ['contract-violation'] })).map(({ shelf }) => shelf),
  };
}

describe.each(['a local catalog', 'DataHub v1.5.0'])('on %s', (target) => {
  test('a contract is written, enforced and reported on, and its undo leaves nothing', async () => {
    const catalog = await open(target, [orders()]);
    const approvalId = await catalog.pin('total');
    expect(await catalog.state()).toEqual({
      fields: ['total NUMBER(10,2)'],
      result: 'SUCCESS',
      status: ['stable'],
    });
    expect(await catalog.aspects(conventionalUrn(ORDERS))).toMatchObject({
      dataContractProperties: { entity: ORDERS, schema: [{ assertion: ASSERTION }] },
      dataContractStatus: { state: 'ACTIVE' },
    });
    const tagged = { globalTags: { tags: [{ tag: 'urn:li:tag:Under contract' }] } };
    expect(await catalog.aspects(ORDERS)).toMatchObject({
      ...tagged,
      editableSchemaMetadata: { editableSchemaFieldInfo: [{ fieldPath: 'total', ...tagged }] },
    });

    const dropped = orders({ id: TYPES.id });
    await catalog.ingest([dropped]);
    const { properties } = await app.api.graph.asset({ catalogId: catalog.catalogId, urn: ORDERS });
    expect(properties).toMatchObject([{ name: 'drift_status', text: 'drifted' }]);
    await catalog.ingest([]);
    expect(await catalog.state()).toMatchObject({ result: 'FAILURE', status: ['drifted'] });
    expect(await catalog.findings()).toMatchObject([{ detector: 'contract-violation' }]);
    expect(await catalog.reports()).toEqual([
      'Report that the contract is kept: Snowflake orders',
      'Report that the contract is broken: Snowflake orders',
    ]);
    expect(await app.api.contracts.get(catalog.requestFor('total'))).toEqual({
      obstacle: expect.stringContaining('has no column "total"'),
    });

    // The tag must leave a column that the schema no longer lists.
    await catalog.undo(approvalId);
    expect((await catalog.approvals()).filter(({ status }) => status !== 'confirmed')).toEqual([]);
    expect(await catalog.violations()).toEqual(['resolved']);
    const left = essenceOf(await catalog.entities());
    expect(Object.keys(left)).toEqual([ORDERS]);
    expect(JSON.stringify(left)).not.toMatch(/Under contract|drift_status/);
  });

  test('after a rename, a contract for the new name ends the old promise, and no other', async () => {
    const catalog = await open(target, [orders({ ...TYPES, note: 'VARCHAR' })]);
    await catalog.pin('total');
    await catalog.ingest([orders({ id: TYPES.id, amount: TYPES.total, note: 'VARCHAR' })]);
    await catalog.pin('note');
    expect(await catalog.violations()).toEqual(['open']);

    const approvalId = await catalog.pin('amount');
    expect(await catalog.violations()).toEqual(['resolved']);
    expect((await catalog.state()).fields).toEqual(['note VARCHAR', 'amount NUMBER(10,2)']);
    await catalog.undo(approvalId);
    expect((await catalog.state()).fields).toEqual(['total NUMBER(10,2)', 'note VARCHAR']);
  });

  test("ours joins somebody else's contract, grows by a column, and each undo takes back only its own", async () => {
    const theirs = 'urn:li:dataContract:theirs';
    const properties = {
      entity: ORDERS,
      rawContract: 'Signed.',
      schema: [{ assertion: THEIR_ASSERTION }],
      freshness: [{ assertion: 'urn:li:assertion:daily' }],
    };
    const catalog = await open(target, [
      orders(),
      schemaAssertion(ORDERS, { id: 'NUMBER' }),
      aspects(theirs, { dataContractProperties: properties, dataContractStatus: { state: 'ACTIVE' } }),
    ]);
    const before = essenceOf(await catalog.entities());
    const [first, second] = [await catalog.pin('total'), await catalog.pin('id')];
    const joined = [{ ...properties, schema: [...properties.schema, { assertion: ASSERTION }] }];
    const contracts = async () =>
      (await catalog.ofType('dataContract')).map((one) => one.dataContractProperties);
    expect(await contracts()).toEqual(joined);
    expect((await catalog.state()).fields).toEqual(['total NUMBER(10,2)', 'id NUMBER(38,0)']);

    await catalog.undo(first);
    expect(await catalog.state()).toEqual({
      fields: ['id NUMBER(38,0)'],
      result: 'SUCCESS',
      status: ['stable'],
    });
    expect(await contracts()).toEqual(joined);
    await catalog.undo(second);
    expect(essenceOf(await catalog.entities())).toEqual(before);
  });
});

describe('on DataHub', () => {
  test('a new contract accepts a change that was meant, and its undo brings back the one before', async () => {
    const catalog = await open('DataHub v1.7.0', [orders()]);
    await catalog.pin('total');
    await catalog.ingest([orders({ ...TYPES, total: 'TEXT' })]);
    const [step] = (await app.api.contracts.preview(catalog.requestFor('total'))).steps;
    expect([step.before, step.after]).toEqual([['total is NUMBER(10,2)'], ['total is TEXT']]);

    const accepting = await catalog.pin('total');
    expect(await catalog.state()).toEqual({ fields: ['total TEXT'], result: 'SUCCESS', status: ['stable'] });
    await catalog.undo(accepting);
    expect(await catalog.state()).toEqual({
      fields: ['total NUMBER(10,2)'],
      result: 'FAILURE',
      status: ['drifted'],
    });
    await catalog.ingest([orders({ ...TYPES, total: 'MONEY' })]);
    expect(await catalog.state()).toMatchObject({ result: 'ERROR', status: ['unknown'] });
    expect(await catalog.violations()).not.toContain('resolved');
  });

  test('lost replies and a trailing index make one contract, and a report that failed goes after the next scan', async () => {
    const catalog = await open('DataHub v1.5.0', [orders()]);
    const { standIn } = catalog;
    const lost = new Set();
    standIn.sabotage = ({ name, isWrite }) => isWrite && !lost.has(name) && lost.add(name) && 'lost-reply';
    standIn.delays.index = 60_000;
    await catalog.pin('total', undefined, ({ action }) => !action.includes('drift_status'));
    await catalog.pin('note', { kind: 'add' }, ({ action }) => !action.includes('drift_status'));
    expect(await catalog.ofType('dataContract')).toMatchObject([
      { dataContractProperties: { schema: [{ assertion: ASSERTION }] } },
    ]);
    expect((await catalog.aspects(ASSERTION)).assertionInfo.schemaAssertion.compatibility).toBe(
      'EXACT_MATCH',
    );

    standIn.delays.index = 0;
    standIn.sabotage = ({ isWrite }) => isWrite && 403;
    await catalog.ingest([]);
    expect((await catalog.approvals()).at(-1)).toMatchObject({ kind: 'bookkeeping', status: 'failed' });
    standIn.sabotage = null;
    await catalog.ingest([]);
    // The status was unticked, so no scan sets it.
    expect(await catalog.state()).toMatchObject({ result: 'SUCCESS', status: undefined });

    const other = await app.api.catalogs.connect({ name: 'Other', url: standIn.url, token: TOKEN });
    await app.waitForScan(other);
    await catalog.settled();
    expect((await app.api.approvals.list({ catalogId: other })).approvals).toEqual([]);
    await app.api.catalogs.remove({ catalogId: other });
  });

  test('no contract lists an assertion that is missing, and one that somebody deleted stays deleted', async () => {
    const deleted = aspects(conventionalUrn(ORDERS), {
      dataContractProperties: { entity: ORDERS },
      status: { removed: true },
    });
    const catalog = await open('DataHub v1.5.0', [orders(), deleted]);
    await catalog.pin('total', undefined, ({ action }) => action.includes('data contract'));
    expect(await catalog.approvals()).toMatchObject([{ status: 'failed' }]);
    await catalog.pin('total');
    const contracts = await catalog.ofType('dataContract');
    expect(contracts.map((one) => [one.status?.removed, one.dataContractProperties.schema])).toEqual([
      [true, undefined],
      [undefined, [{ assertion: ASSERTION }]],
    ]);
  });
});
