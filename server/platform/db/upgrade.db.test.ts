import { afterAll, beforeAll, expect, test } from 'vitest';
import { daysUntil } from '@/engine/findings/due-dates';
import { createSecrets } from '@/server/platform/secrets';
import { eventually } from '@/test/eventually';
import { openFolder, unpackFolder } from '@/test/fixtures/data-folders';
import { rescan } from '@/test/fixtures/rescan';
import { startReceiver } from '@/test/receiver';
import { createScratch } from '@/test/scratch';
import { verifyTrail } from '@/test/trail';
import { connect } from './connect';

const scratch = createScratch();
const receiver = await startReceiver();
const FIX = { steps: [{ kind: 'keep' }], minK: 5, suppressed: 2, total: 9, entropyLoss: 0, utility: 1 };
let app = null;
let unchained = null;

// The folder of 0.1.0, with what that release could also have left in it.
beforeAll(async () => {
  unpackFolder('0.1.0', scratch.folder);
  const { pool, close } = await connect(scratch.folder, undefined);
  const [{ id }] = (await pool.query('SELECT id FROM "Webhook"')).rows;
  const sealedUrl = createSecrets(scratch.folder).seal(receiver.url, id);
  await pool.query('UPDATE "Webhook" SET "sealedUrl" = $1, "sealedSecret" = NULL', [sealedUrl]);
  await pool.query(`
    UPDATE "Delivery" SET status = 'pending', "finishedAt" = NULL, "nextAttemptAt" = '2020-01-01';
    UPDATE "FixBuild" SET outcome = NULL, "finishedAt" = NULL, "heartbeatAt" = now()`);
  for (const [person, fixes] of [
    ['id', [FIX, { ...FIX, minK: 6 }]],
    [undefined, [FIX]],
    ['id', []],
  ])
    await pool.query(
      `INSERT INTO "Measurement" ("catalogId", asset, query, actor, question, comparison)
       SELECT "catalogId", 'compared', '', '', $1, $2 FROM "DbtProject"`,
      [{ columns: ['provider'], person }, { fixes }],
    );
  unchained = await pool.query(`
    SELECT "catalogId", array_agg(summary ORDER BY id) AS summaries FROM "AuditEntry" GROUP BY 1
    UNION ALL SELECT 'team', array_agg(summary ORDER BY id) FROM "TeamEvent"`);
  await close();
  app = await openFolder(scratch.folder);
});
afterAll(async () => {
  await app.stop();
  receiver.stop();
  scratch.remove();
  expect(app.warnings).toEqual([]);
});

test('a pending message is sent under its key', async () => {
  const { id } = await app.services.db.delivery.findFirst();
  await eventually(() => expect(receiver.requests).toMatchObject([{ body: { id, type: 'findings' } }]));
});

test('a build that was running is shown as interrupted', async () => {
  const { catalogId } = await app.services.db.fixBuild.findFirst();
  await eventually(async () => {
    const { outcome } = await app.api.fixes.latestBuild({ catalogId, key: 'key', digest: 'digest' });
    expect(outcome.error).toContain('was interrupted');
  });
});

test('its findings get due dates from their next scan, and none is near', async () => {
  const { catalogId } = await app.services.db.review.findFirst();
  await app.services.db.finding.updateMany({
    where: { catalogId, status: 'dismissed' },
    data: { dismissedUntil: new Date(0) },
  });
  await app.api.findings.list({ catalogId });
  await rescan(app.api, catalogId);
  const { items } = await app.api.findings.list({ catalogId });
  expect(items).not.toEqual([]);
  for (const { dueAt } of items) expect(daysUntil(Date.parse(dueAt), Date.now())).toBeGreaterThan(30);
});

test('a saved review has no doubts', async () => {
  const { catalogId, id } = await app.services.db.review.findFirst();
  expect((await app.api.reviews.get({ catalogId, id })).view.review.coverage.doubts).toEqual([]);
});

test('a compared fix says what it counted', async () => {
  const where = { asset: 'compared' };
  const rows = await app.services.db.measurement.findMany({ where, orderBy: { id: 'asc' } });
  expect(rows.map(({ comparison }) => comparison)).toEqual([
    { fixes: [5, 6].map((minK) => ({ ...FIX, minK, unit: 'people' })) },
    { fixes: [{ ...FIX, unit: 'rows' }] },
    { fixes: [] },
  ]);
});

test('every stored entry is chained in its order, and each trail says from when', async () => {
  expect(unchained.rows).toHaveLength(3);
  for (const { catalogId, summaries } of unchained.rows) {
    const entries = JSON.parse(await app.api.audit.export({ catalogId, format: 'json' }));
    expect(entries.slice(0, summaries.length).map(({ summary }) => summary)).toEqual(summaries);
    expect(await verifyTrail(app.api, catalogId)).toMatchObject({
      verdict: 'intact',
      chainedLater: { entries: entries.findIndex(({ action }) => action === 'chained') },
    });
  }
});

test('a report starts at the upgrade, from the findings that were there', async () => {
  const { catalogId } = await app.services.db.finding.findFirst();
  const open = await app.services.db.finding.count({
    where: { catalogId, status: { in: ['open', 'regressed'] }, accepted: false },
  });
  const { counts, knownSince } = await app.api.report.summary({ catalogId, since: '2000-01-01' });
  expect(counts).toMatchObject({ opened: 0, open });
  expect(await app.api.report.summary({ catalogId, since: '2000-01-01', until: knownSince })).toMatchObject({
    coverage: 'not-recorded',
  });
});
