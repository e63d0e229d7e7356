import { expect, test, vi } from 'vitest';
import { ticked } from '@/test/approving';
import { OWNED, people } from '@/test/faulty-records';
import { table } from '@/test/records';
import { useServices } from '@/test/services';
import { openCatalog } from '@/test/write-back';

const app = useServices();

/** Four findings in one schema. The first three are dismissed. */
async function dismissThree() {
  const catalog = await openCatalog(app, 'a local catalog', [
    ...people(),
    ...['email', 'phone', 'ssn', 'iban'].map((column, at) => table(`dw.play.t${at}`, column, OWNED)),
    table('dw.shop.prices', 'price:number', OWNED),
  ]);
  const { catalogId } = catalog;
  const findings = (await catalog.findings()).sort((a, b) => a.title.localeCompare(b.title));
  const ids = findings.map(({ id }) => id);
  await app.api.findings.dismiss({ catalogId, ids: ids.slice(0, 3), reason: 'Made-up data' });
  const suggestions = () => app.api.policy.suggestions({ catalogId });
  const [suggestion] = await suggestions();
  const seen = { catalogId, digest: suggestion.digest };
  return {
    ...{ catalog, catalogId, ids, suggestions, suggestion, seen },
    accept: () => app.api.policy.acceptSuggestion({ ...seen, reason: 'A sandbox' }),
    approveLast: async () =>
      catalog.approve(ticked(await app.api.approvals.preview({ catalogId, id: ids[3] }))),
    trail: (action) => app.services.db.auditEntry.findMany({ where: { catalogId, action } }),
    decisions: async () => (await app.api.approvals.decisions({ catalogId }))[0],
  };
}
const NONE = { detector: 'pii-regression', actedOn: 0, rejected: 0, wentAway: 0, setAside: 0, undecided: 0 };

test('a suggestion changes nothing until it is accepted, and then is an edit in the trail', async () => {
  const { catalog, catalogId, suggestion, suggestions, accept, trail, decisions } = await dismissThree();
  expect(suggestion).toMatchObject({ phrase: 'in dw.play', others: 1 });
  expect(await app.api.policy.get({ catalogId })).toMatchObject({ version: 0 });
  expect(await decisions()).toEqual({ ...NONE, rejected: 3, undecided: 1 });

  await accept();
  expect(await suggestions()).toEqual([]);
  await catalog.settled();
  expect(await trail('policy')).toMatchObject([
    {
      reason: 'A sandbox',
      summary: 'Suppress pii-regression for Snowflake dw.play.* (suggested from 3 dismissals)',
    },
  ]);
  await catalog.ingest([table('dw.play.later', 'email', OWNED)]);
  expect(await decisions()).toEqual({ ...NONE, rejected: 3, setAside: 2 });
});

test('a declined suggestion stays away, also after more dismissals', async () => {
  const { catalog, catalogId, seen, suggestions, trail } = await dismissThree();
  await app.api.policy.declineSuggestion(seen);
  await catalog.ingest(
    ['first_name', 'last_name'].map((column, at) => table(`dw.play.u${at}`, column, OWNED)),
  );
  const ids = (await catalog.findings({ status: ['open'] })).map(({ id }) => id);
  expect(await app.api.findings.dismiss({ catalogId, ids, reason: 'Made-up data' })).toBe(3);
  expect(await suggestions()).toEqual([]);
  expect(await trail('declined')).toHaveLength(1);
});

test('a reopened or temporary dismissal is no decision', async () => {
  const { catalogId, ids, suggestions, decisions } = await dismissThree();
  await app.api.findings.reopen({ catalogId, ids: [ids[0]] });
  expect(await suggestions()).toEqual([]);
  const until = new Date(Date.now() + 86_400_000).toISOString();
  await app.api.findings.dismiss({ catalogId, ids: [ids[0]], reason: 'Made-up data', until });
  expect(await suggestions()).toEqual([]);
  expect(await decisions()).toEqual({ ...NONE, rejected: 2, undecided: 2 });
});

test('a fix that is approved before the click withdraws the suggestion, until it is undone', async () => {
  const { catalog, suggestions, accept, approveLast, decisions } = await dismissThree();
  await approveLast();
  expect(await catalog.findings({ status: ['resolved'] })).toHaveLength(1);
  await expect(accept()).rejects.toThrow('no longer stands');
  expect(await suggestions()).toEqual([]);
  expect(await decisions()).toEqual({ ...NONE, actedOn: 1, rejected: 3 });

  await catalog.undo((await catalog.approvals())[0].id);
  expect(await suggestions()).toHaveLength(1);
  expect(await decisions()).toEqual({ ...NONE, rejected: 3, undecided: 1 });
});

test('a fix that is approved while the suggestion is proven again stops it too', async () => {
  const { accept, approveLast, trail } = await dismissThree();
  const { graph } = app.services;
  const ask = graph.ask.bind(graph);
  vi.spyOn(graph, 'ask').mockImplementationOnce(async (...question) => {
    const answer = await ask(...question);
    await approveLast();
    return answer;
  });
  await expect(accept()).rejects.toThrow('has just approved a fix');
  expect(await trail('policy')).toEqual([]);
});
