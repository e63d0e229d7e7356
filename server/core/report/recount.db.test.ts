// After random events, each period's report must agree with a recount of the exported trail, and with a simple model.
import '@/test/seed-properties';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FIGURES } from '@/engine/reports/period/period-report';
import { recount } from '@/test/recount';
import { useServices } from '@/test/services';
import * as commands from '@/test/status-model/commands';
import { findingId, sourceRecords } from '@/test/status-model/estate';
import { createModel, shelfOf } from '@/test/status-model/model';
import { verifyTrail } from '@/test/trail';
import { openCatalog } from '@/test/write-back';

const app = useServices();
const SCALE = Number(process.env.FUZZ_RUNS ?? 1);
const START = '2000-01-01T00:00:00.000Z';
const WEIGHTS = { approve: 3, undo: 2, reimport: 3, editRule: 2, refuse: 0, retry: 0 };

/** The passing of a due date, which no test can wait for. */
const fallDue = (choice) => ({
  check: () => true,
  run: (_, { catalog: { catalogId } }) =>
    app.services.db.finding.updateMany({
      where: {
        catalogId,
        dueAt: { not: null },
        detector: { [choice % 2 ? 'equals' : 'not']: 'pii-regression' },
      },
      data: { dueAt: new Date('2020-01-01T23:59:59.999Z') },
    }),
  toString: () => `fallDue(${choice})`,
});

const steps = Object.entries({ ...commands, fallDue }).flatMap(([name, make]) =>
  Array(WEIGHTS[name] ?? 1).fill(fc.nat(11).map(make)),
);

/** Each figure as the console lists it, once the summary is known to count the same. */
async function readFigures(catalogId, period) {
  const { counts, scans, state } = await app.api.report.summary({ catalogId, ...period });
  const list = (choice) => app.api.report.list({ catalogId, ...period, choice });
  const figures = {};
  for (const figure of FIGURES) {
    figures[figure] = (await list({ list: figure })).findings.map(({ id }) => id).sort();
    expect(figures[figure]).toHaveLength(counts[figure]);
  }
  figures.scans = (await list({ list: 'scans', outcome: 'succeeded' })).total;
  figures.columns = (await list({ list: 'columns' })).total;
  figures.labelled = (await list({ list: 'columns', label: 'labelled' })).total;
  expect(figures).toMatchObject({
    scans: scans.succeeded,
    columns: state.personal.columns,
    labelled: state.personal.labelled,
  });
  return figures;
}

/** What the model and the other screens say of the step that has just ended. */
async function expectedOfStep(model, before, catalog) {
  const { catalogId } = catalog;
  const idsOf = async (isWanted) =>
    (await Promise.all(model.findings.filter(isWanted).map((one) => findingId(catalog, one.name)))).sort();
  const isOn =
    (...shelves) =>
    (finding) =>
      shelves.includes(shelfOf(finding));
  const late = await app.services.db.finding.findMany({ where: { catalogId, dueAt: { lt: new Date() } } });
  return {
    fixed: await idsOf((one) => one.status === 'resolved' && before.get(one) !== 'resolved'),
    returned: await idsOf((one) => one.status !== 'resolved' && before.get(one) === 'resolved'),
    open: await idsOf(isOn('open', 'regressed')),
    backlog: await idsOf(isOn('backlog')),
    silenced: await idsOf(isOn('dismissed')),
    overdue: late.map(({ id }) => id).sort(),
    columns: (await app.api.graph.personalData({ catalogId })).whole.columns,
  };
}

async function play(target, sequence) {
  const catalog = await openCatalog(
    app,
    target,
    sourceRecords(() => true),
  );
  const { catalogId } = catalog;
  const model = createModel(catalog.standIn !== null);
  const reports = [];
  for (const step of [{ check: () => true, run() {} }, ...sequence]) {
    if (!step.check(model)) continue;
    const before = new Map(model.findings.map((finding) => [finding, finding.status]));
    await step.run(model, { app, api: app.api, catalog });
    const report = await app.api.report.whole({
      catalogId,
      since: reports.at(-1)?.summary.period.until ?? START,
    });
    report.summary.period.isRunning = false;
    reports.push(report);
    const expected = await expectedOfStep(model, before, catalog);
    // One that was hidden from its start has never been anybody's to fix.
    const opened = new Set(
      reports.flatMap(({ lists }) =>
        lists.findings.filter(({ happened }) => happened.opened).map(({ id }) => id),
      ),
    );
    const isNew = (id) => report.lists.findings.some((line) => line.id === id && line.happened.opened);
    for (const figure of ['fixed', 'returned'])
      expected[figure] = expected[figure].filter((id) => opened.has(id) && !isNew(id));
    expect(await readFigures(catalogId, report.summary.period), `after ${step}`).toMatchObject(expected);
  }

  for (const report of reports)
    expect(await app.api.report.whole({ catalogId, ...report.summary.period })).toEqual(report);
  const trail = JSON.parse(await app.api.audit.export({ catalogId, format: 'json' }));
  expect(await verifyTrail(app.api, catalogId)).toMatchObject({ verdict: 'intact' });
  const edges = [START, ...reports.map(({ summary }) => summary.period.until)];
  for (const [at, since] of edges.entries())
    for (const until of edges.slice(at + 1).filter((_, later) => later % 5 === at % 5))
      expect(await readFigures(catalogId, { since, until })).toEqual(recount(trail, { since, until }));
}

test.each(['DataHub v1.7.0', 'a local catalog'])(
  'random events on %s',
  { timeout: 240_000 * SCALE },
  async (target) => {
    await fc.assert(
      fc.asyncProperty(fc.array(fc.oneof(...steps), { minLength: 20, maxLength: 20 }), (sequence) =>
        play(target, sequence),
      ),
      { numRuns: SCALE, endOnFailure: true },
    );
  },
);
