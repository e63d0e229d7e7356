import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { connectionOf } from '@/server/core/catalogs/connection';
import { ADMIN, FOLDERS, openFolder, unpackFolder } from '@/test/fixtures/data-folders';
import { rescan } from '@/test/fixtures/rescan';
import { startHttpConsole } from '@/test/http-console';
import { SECRET_PATH } from '@/test/receiver';
import { urn } from '@/test/records';
import { createScratch } from '@/test/scratch';
import { TOKEN } from '@/test/stand-in';
import { EMBEDDED_POSTGRES } from './data-folder';
import { openDatabase } from './database';
import { thisRelease } from './release';

const scratch = createScratch();
afterAll(scratch.remove);

describe.each(FOLDERS)('the data folder of release %s', (release) => {
  const hasProject = release !== '0.1.0';
  let app = null;
  let api = null;
  let live = null;
  let catalogId = null;
  let deliveries = null;
  const statuses = async (id) =>
    (await api.findings.list({ catalogId: id, status: [] })).items.map(({ id, shelf }) => [id, shelf]);

  beforeAll(async () => {
    unpackFolder(release, join(scratch.folder, release));
    // A running console prunes deliveries by their age, so they are read before it starts.
    const { db, close } = await openDatabase(join(scratch.folder, release));
    deliveries = await db.delivery.findMany().finally(close);
    app = await openFolder(join(scratch.folder, release));
    api = app.api;
    const catalogs = await api.catalogs.list();
    expect(catalogs.map(({ name, kind }) => `${name} ${kind}`)).toEqual([
      'Live datahub',
      'Shop export',
      ...(hasProject ? ['Project export'] : []),
    ]);
    [live, catalogId] = [{ catalogId: catalogs[0].id }, catalogs[1].id];
  });
  afterAll(async () => {
    await app.stop();
    expect(app.warnings).toEqual([]);
  });

  test('keeps its findings, decisions and settings', async () => {
    const shop = { catalogId };
    const { items } = await api.findings.list({ catalogId, status: [] });
    expect(items.map(({ shelf }) => shelf).sort()).toEqual(['dismissed', 'open', 'resolved']);
    const details = await Promise.all(items.map(({ id }) => api.findings.get({ catalogId, id })));
    expect(JSON.stringify(details)).toContain('Known, and planned for');
    expect((await api.approvals.list(shop)).approvals.at(-1)).toMatchObject({ verdict: 'verified' });
    expect(await api.approvals.exportChanges(shop)).toContain('urn:li:tag:PII');
    expect((await api.policy.get(shop)).policy.measure.k).toBe(11);
    const [review] = (await api.reviews.list(shop)).reviews;
    expect(JSON.stringify(await api.reviews.get({ catalogId, id: review.id }))).toContain('Recipients');
    const table = await api.warehouse.table({ catalogId, urn: urn('dw.marts.mailing') });
    expect(JSON.stringify(table)).toMatch(/"minK":12/);
    expect(await api.fixes.latestBuild({ catalogId, key: 'key', digest: 'digest' })).toMatchObject({
      target: 'dev',
    });
    expect(await api.operations.schedule(shop)).toMatchObject({
      cron: '30 6 * * 1-5',
      timeZone: 'Europe/Paris',
    });
    expect((await api.audit.list(shop)).lines.map(({ action }) => action)).toEqual(
      expect.arrayContaining(['approved', 'dismissed', 'policy', 'measured']),
    );
    expect(await api.operations.webhooks(live)).toMatchObject([{ leastSeverity: 'medium' }]);
    expect(deliveries).toMatchObject([{ status: 'delivered', message: { type: 'findings', scanId: 2 } }]);
    expect((await api.assistant.receipts(live)).totals.accepted).toBe(1);
  });

  test('keeps who was given a finding, and leaves none with a viewer', async () => {
    const { findingId: id } = await app.services.db.findingEvent.findFirst({ where: { kind: 'assigned' } });
    const { assigneeId, history } = await api.findings.get({ ...live, id });
    const [{ id: adminId }] = await api.findings.assignees(live);
    const { kind, note } = history.find((event) => event.kind.endsWith('assigned'));
    expect([assigneeId, kind, note]).toEqual(
      assigneeId
        ? [adminId, 'assigned', expect.stringContaining(ADMIN.email)]
        : [null, 'unassigned', 'viewer (viewer@example.com) is a viewer.'],
    );
  });

  test('lets its people and tokens in, and opens its secrets', async () => {
    const { db, secrets } = app.services;
    const http = await startHttpConsole(app.services);
    onTestFinished(http.stop);
    expect((await http.visitor().signIn(ADMIN.email, ADMIN.password)).status).toBe(200);
    const { value } = await db.setting.findUnique({ where: { key: 'fixture-token' } });
    const headers = { authorization: `Bearer ${value}` };
    expect((await fetch(`${http.url}/api/trpc/catalogs.list`, { headers })).status).toBe(200);
    expect((await api.team.members()).map(({ role }) => role).sort()).toEqual(['admin', 'viewer']);

    expect(connectionOf(await db.catalog.findUnique({ where: { id: live.catalogId } }), secrets).token).toBe(
      TOKEN,
    );
    const webhook = await db.webhook.findFirst();
    expect(secrets.open(webhook.sealedUrl, webhook.id)).toContain(SECRET_PATH);
  });

  test('draws its stored graph, and a rescan revives nothing', async () => {
    expect((await api.graph.search({ ...live, text: 'email' })).total).toBe(2);
    const before = await statuses(catalogId);
    await rescan(api, catalogId);
    expect(await statuses(catalogId)).toEqual(expect.arrayContaining(before));
  });

  if (hasProject)
    test("keeps a dbt project's sites, and a corrected class", async () => {
      const project = { catalogId: (await api.catalogs.list())[2].id };
      expect((await api.policy.get(project)).policy.pii.classes).toMatchObject([{ column: 'status' }]);
      const asset = urn('dbt:db.prod.orders');
      const id = await api.reviews.save({ ...project, asset, column: 'id', change: { kind: 'drop' } });
      expect(JSON.stringify(await api.reviews.get({ ...project, id }))).toContain('unique_test');
    });

  test('is on the Postgres that this release says it has', async () => {
    const [{ server_version }] = await app.services.db.$queryRaw`SHOW server_version`;
    expect(Number.parseInt(server_version, 10)).toBe(EMBEDDED_POSTGRES);
  });
});

function fingerprint(folder) {
  const hash = createHash('sha256');
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    hash.update(entry.name);
    if (entry.isFile()) hash.update(readFileSync(join(entry.parentPath, entry.name)));
  }
  return hash.digest('hex');
}

test.each([
  ['release.json', JSON.stringify({ ...thisRelease(), release: '0.100.0' }), 'a newer Lineament (0.100.0)'],
  ['release.json', JSON.stringify({ ...thisRelease(), migrations: ['2999_later'] }), 'a newer Lineament'],
  ['postgres/PG_VERSION', `${EMBEDDED_POSTGRES + 1}\n`, 'Upgrade Lineament'],
  [
    'postgres/PG_VERSION',
    `${EMBEDDED_POSTGRES - 1}\n`,
    'Run `lineament backup` with the release that wrote it',
  ],
])('a folder whose %s is of another time is refused untouched (%#)', async (name, text, cause) => {
  const home = join(scratch.folder, 'other');
  unpackFolder(FOLDERS.at(-1), home);
  writeFileSync(join(home, name), text);
  const before = fingerprint(home);
  await expect(openFolder(home)).rejects.toThrow(cause);
  expect(fingerprint(home)).toBe(before);
});
