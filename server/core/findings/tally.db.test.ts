import { expect, test } from 'vitest';
import { table } from '@/test/records';
import { useServices } from '@/test/services';

const app = useServices();

const people = (at, columns = 'email') =>
  table(`dw.crm.customers_${at}`, `${columns}, own_${at}`, { owners: [`team_${at % 2}`] });
const estate = (size) => Array.from({ length: size }, (_, at) => people(at));

/** A search that every finding matches is counted in the findings themselves. */
async function expectTallyToAgree(catalogId, statuses) {
  for (const filter of [{}, { status: [] }, { status: ['backlog', 'dismissed'], owner: ['team_1'] }]) {
    const [tallied, counted] = ['', 'customers'].map((search) => ({ catalogId, search, ...filter }));
    expect(await app.api.findings.facets(tallied)).toEqual(await app.api.findings.facets(counted));
    expect(await app.api.findings.list(tallied)).toEqual(await app.api.findings.list(counted));
  }
  const { status } = await app.api.findings.facets({ catalogId });
  expect(Object.fromEntries(status.map(({ value, count }) => [value, count]))).toEqual(statuses);
}

test('the counts follow scans, decisions, expiries and deletion, and pages join up across statuses', async () => {
  const catalogId = await app.importCatalog(estate(8));
  await expectTallyToAgree(catalogId, { open: 8 });

  const ids = (await app.findings(catalogId))
    .sort((a, b) => a.title.localeCompare(b.title))
    .map(({ id }) => id);
  await app.api.findings.dismiss({ catalogId, ids: ids.slice(0, 2), reason: 'Known', until: null });
  await app.api.findings.accept({ catalogId, ids: ids.slice(2, 5) });
  await expectTallyToAgree(catalogId, { open: 3, backlog: 3, dismissed: 2 });

  await app.services.db.finding.updateMany({ where: { id: ids[0] }, data: { dismissedUntil: new Date(0) } });
  await app.findings(catalogId);
  await app.rescan(catalogId, [...estate(7), people(7, 'email #PII')]);
  await expectTallyToAgree(catalogId, { open: 3, backlog: 3, dismissed: 1, resolved: 1 });
  await app.rescan(catalogId, estate(8));
  await expectTallyToAgree(catalogId, { open: 3, regressed: 1, backlog: 3, dismissed: 1 });

  const all = await app.findings(catalogId);
  const pages = await Promise.all([0, 3, 6].map((cursor) => app.findings(catalogId, { cursor, limit: 3 })));
  expect(pages.flat()).toEqual(all);
  expect(all.map(({ isUnconfirmed }) => isUnconfirmed)).toEqual(Array(8).fill(false));

  await app.api.catalogs.remove({ catalogId });
  expect(await app.services.db.findingTally.count()).toBe(0);
});
