// Whatever happens to a DataHub and to its feed, following it must end where a fresh scan would.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ticked } from '@/test/approving';
import { followStandIn, quickTiming } from '@/test/following';
import { aspects, changedAt, chart, field, model, ownership, table, tags, urn } from '@/test/records';
import { useServices } from '@/test/services';

const app = useServices({ feedTiming: quickTiming() });

const SEEDS = Array.from({ length: 2 * Number(process.env.FUZZ_RUNS ?? 1) }, (_, at) => at + 1);
const NAMES = ['a', 'b', 'c', 'd', 'größe'].map((name) => `dw.${name}`);
const COLUMNS = ['id', 'email', 'phone #PII', 'total:number'];
const RUN = (at) => `urn:li:dataProcessInstance:training-${at % 2}`;

const tableAt = (at, columns = COLUMNS) =>
  table(NAMES[at], columns, { owners: ['ann'], from: at > 0 ? { email: `${NAMES[at - 1]}/email` } : {} });

/** Each takes the index of a table, and a random number. */
const CHANGES = [
  (catalog, at, bits) =>
    catalog.ingest(
      tableAt(
        at,
        COLUMNS.filter((_, bit) => bit === 0 || (bits >> bit) & 1),
      ),
    ),
  (catalog, at, bits) => catalog.ingest(table(NAMES[at], null, { removed: bits % 2 })),
  (catalog, at) => catalog.standIn.remove(urn(NAMES[at])),
  (catalog, at, bits) => catalog.standIn.remove(urn(NAMES[at]), ['ownership', 'upstreamLineage'][bits % 2]),
  (catalog, at, bits) =>
    catalog.ingest(aspects(urn(NAMES[at]), { ownership: ownership([`user${bits % 3}`]) })),
  (catalog, at, bits) => catalog.ingest(aspects(urn(NAMES[at]), changedAt(1_700_000_000_000 + bits * 1e6))),
  (catalog, at, bits) =>
    catalog.ingest(aspects(field(`${NAMES[at]}/email`), { globalTags: tags(bits % 2 ? ['PII'] : []) })),
  (catalog, at, bits) => catalog.ingest(chart(`Chart ${bits % 2}`, [`${NAMES[at]}/total`])),
  (catalog, at, bits) =>
    catalog.ingest(
      aspects(RUN(bits), { dataProcessInstanceInput: { inputs: [urn(NAMES[at])] } }),
      model('churn', [], { trainingJobs: [RUN(bits >> 1)] }),
    ),
  (catalog, at, bits) =>
    catalog.ingest(aspects(urn(NAMES[at]), { globalTags: bits % 2 ? { tags: 'malformed' } : tags([]) })),
];

async function whileStopped(happen) {
  await app.services.stop();
  happen();
  await app.start();
}

/** Each makes some changes in its own circumstances. */
const EPISODES = {
  plain: (_, change) => change(),
  ingestion({ standIn: { feed } }, change, id) {
    feed.startRun(`run-${id}`);
    change();
    feed.endRun();
  },
  restart: (_, change) => whileStopped(change),
  // No later event betrays this one.
  expiry: ({ standIn }, change) =>
    whileStopped(() => {
      change();
      standIn.feed.expire();
    }),
  gap({ standIn }, change) {
    change();
    standIn.feed.expire();
    change();
  },
  async ownWrite(catalog, change, id) {
    const { catalogId } = catalog;
    catalog.ingest(table(`dw.people_${id}`, 'email', { owners: ['ann'] }));
    await catalog.caughtUp();
    const findings = await catalog.findings({ detector: ['pii-regression'], search: `people_${id}` });
    const preview = await app.api.approvals.preview({ catalogId, id: findings[0].id });
    await app.api.approvals.approve({ catalogId, items: [ticked(preview)] });
    change();
  },
};

async function expectFresh(catalog, episode) {
  await catalog.caughtUp();
  const [followed, fresh] = [await catalog.snapshot(), await catalog.freshReading()];
  const damaged = ({ unreadable }) => new Map([...unreadable].filter(([, names]) => names.size > 0));
  expect(followed.entities, episode).toEqual(fresh.entities);
  expect(damaged(followed), episode).toEqual(damaged(fresh));
}

async function expectNoNewsFromRescan(catalog) {
  const { catalogId } = catalog;
  await app.api.operations.setFollowing({ catalogId, isOn: false });
  await app.waitForScan(catalogId);
  const select = { id: true, status: true, severity: true, columns: true, extent: true, assets: true };
  const findings = () =>
    app.services.db.finding.findMany({ where: { catalogId }, orderBy: { id: 'asc' }, select });
  const followed = await findings();
  await app.rescan(catalogId);
  expect(followed.length).toBeGreaterThan(0);
  expect(await findings()).toEqual(followed);
}

test.each(SEEDS)('seed %i', { timeout: 180_000 }, async (seed) => {
  const catalog = await followStandIn(
    app,
    NAMES.map((_, at) => tableAt(at)),
  );
  const names = Object.keys(EPISODES);
  const [order] = fc.sample(fc.shuffledSubarray(names, { minLength: names.length }), { seed, numRuns: 1 });
  const draw = fc.tuple(fc.nat(CHANGES.length - 1), fc.nat(NAMES.length - 1), fc.nat(255));
  const draws = fc.sample(draw, { seed, numRuns: 100, unbiased: true });
  const change = () => {
    for (const [kind, at, bits] of draws.splice(0, 6)) CHANGES[kind](catalog, at, bits);
  };
  for (const [id, name] of order.entries()) {
    await EPISODES[name](catalog, change, id);
    await expectFresh(catalog, name);
  }
  await expectNoNewsFromRescan(catalog);
});

test('a burst of 100,000 events is one scan, which reads each entity once', {
  timeout: 180_000,
}, async () => {
  const catalog = await followStandIn(
    app,
    NAMES.map((_, at) => tableAt(at)),
  );
  const { standIn } = catalog;
  standIn.requests.length = 0;
  standIn.feed.startRun('burst');
  for (let at = 0; at < 100_000; at++)
    standIn.ingest(aspects(urn(`dw.burst_${at % 600}`), { datasetProperties: { description: `${at}` } }));
  catalog.ingest(tableAt(0, ['id']));
  standIn.feed.endRun();
  await catalog.caughtUp();
  expect(standIn.requests.filter((url) => /batchGet|scroll/.test(url))).toHaveLength(2);
  expect(await catalog.scans()).toHaveLength(2);
  await expectFresh(catalog);
});

test('a feed that starts again from zero is noticed', async () => {
  const catalog = await followStandIn(app, [tableAt(0)]);
  for (const columns of [
    ['id', 'a'],
    ['id', 'b'],
    ['id', 'c'],
  ])
    catalog.ingest(tableAt(0, columns));
  await catalog.caughtUp();
  catalog.standIn.feed.reset();
  catalog.ingest(tableAt(0, ['id']));
  await expectFresh(catalog);
});
