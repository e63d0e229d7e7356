import { expect, test } from 'vitest';
import { feature, model, table, urn } from '@/test/records';
import { useServices } from '@/test/services';
import { view } from '@/test/sql';
import { openCatalog } from '@/test/write-back';

const app = useServices();

async function open(options) {
  const catalog = await openCatalog(app, 'a local catalog', [
    table('users', 'id, plan, churned:boolean'),
    table('elsewhere', 'flag:boolean'),
    view('inputs', null, 'select id, iff(churned, 1, 0) as x from users'),
    feature('f.x', ['inputs']),
    model('churn', ['f.x'], options),
  ]);
  const { catalogId } = catalog;
  const listed = async () => (await app.api.models.list({ catalogId, search: '' })).items[0];
  return {
    catalog,
    listed,
    leaks: () => catalog.findings({ detector: ['target-leakage'] }),
    check: async () => (await listed()).checks.find(({ detector }) => detector === 'target-leakage'),
    async declare(name, column) {
      const label = { asset: urn(name), column };
      await app.api.models.declareLabel({ catalogId, model: (await listed()).asset.urn, label });
      await catalog.settled();
    },
  };
}

test('a label with no path to the model neither clears it nor resolves the real leak', async () => {
  const { declare, leaks, check } = await open({ label: 'users/churned' });
  await declare('elsewhere', 'flag');
  expect(await leaks()).toMatchObject([{ shelf: 'open', severity: 'critical' }]);
  expect(await check()).toMatchObject({ state: 'found', reasons: [expect.stringContaining('no lineage')] });
});

test("a removed label's finding is set aside, and the model is not checked", async () => {
  const { catalog, listed, declare, leaks, check } = await open();
  await declare('users', 'churned');
  expect(await leaks()).toMatchObject([{ shelf: 'open', severity: 'critical' }]);
  await catalog.editPolicy({ ml: { labels: [] } });
  expect(await leaks()).toMatchObject([{ shelf: 'dismissed' }]);
  expect(await check()).toMatchObject({ state: 'unchecked' });
  expect((await listed()).findings.map(({ detector }) => detector)).toEqual(['ownership-gap']);
});
