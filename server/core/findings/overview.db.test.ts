import { expect, test } from 'vitest';
import { OWNED, people } from '@/test/faulty-records';
import { table } from '@/test/records';
import { useServices } from '@/test/services';
import { openCatalog } from '@/test/write-back';

const app = useServices();

test('what the policy sets aside is told apart from what is new, and ties come in one order', async () => {
  const catalog = await openCatalog(app, 'a local catalog', [
    ...people(),
    table('dw.play.first', 'email', OWNED),
  ]);
  const { catalogId } = catalog;
  const overview = () => app.api.findings.overview({ catalogId });
  const idsIn = async (schema) =>
    (await app.findings(catalogId, { search: schema })).map(({ id }) => id).sort();
  const listed = ({ count, examples }) => [count, examples.map(({ id }) => id)];

  await catalog.ingest(
    Array.from({ length: 8 }, (_, at) => table(`dw.sales.leads_${at}`, `email, own_${at}`, OWNED)),
  );
  const leads = await idsIn('leads_');
  // A person's dismissal does not make a finding old, or set it aside.
  await app.api.findings.dismiss({ catalogId, ids: leads.slice(0, 1), reason: 'Known' });
  const grown = await overview();
  expect([grown.appeared, grown.fixed, grown.setAside].map(listed)).toEqual([
    [8, leads.slice(0, 6)],
    [0, []],
    [0, []],
  ]);

  await catalog.editPolicy({
    exceptions: [{ detector: 'pii-regression', action: 'suppress', asset: 'dw.play.*', reason: 'A sandbox' }],
  });
  const excepted = await overview();
  expect([excepted.fixed, excepted.setAside].map(listed)).toEqual([
    [0, []],
    [1, await idsIn('first')],
  ]);
});

test('a finding that opens or regresses while the policy hides it is news when it is shown, once', async () => {
  const leads = (columns) => [table('dw.play.leads', columns, OWNED)];
  const catalog = await openCatalog(app, 'a local catalog', [
    ...people(),
    table('dw.sales.days', 'day', OWNED),
  ]);
  const { catalogId } = catalog;
  const sandbox = { detector: 'pii-regression', action: 'suppress', asset: 'dw.play.*', reason: 'A sandbox' };
  const newsAfterHiding = async (...states) => {
    await catalog.editPolicy({ exceptions: [sandbox] });
    for (const columns of states) await catalog.ingest(leads(columns));
    await catalog.ingest([]);
    await catalog.editPolicy({ exceptions: [] });
    const [{ shelf }] = await catalog.findings({ detector: ['pii-regression'] });
    return [shelf, (await app.api.findings.overview({ catalogId })).appeared.count];
  };

  expect(await newsAfterHiding('email')).toEqual(['open', 1]);
  expect(await newsAfterHiding()).toEqual(['open', 0]);
  expect(await newsAfterHiding('email #PII', 'email')).toEqual(['regressed', 1]);
});
