import { afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { ticked } from '@/test/approving';
import { SHARED_KEY, useCluster } from '@/test/cluster';
import { eventually } from '@/test/eventually';
import { unlabelled } from '@/test/faulty-records';
import { startReceiver } from '@/test/receiver';
import { shop } from '@/test/shop';
import { startStandIn, TOKEN } from '@/test/stand-in';

const cluster = useCluster();
const { rows } = cluster;
let consoles = [];
let api = null;
const workers = new Set();

async function hire(count) {
  const hired = await Promise.all(Array.from({ length: count - workers.size }, () => cluster.worker()));
  for (const worker of hired) {
    expect(worker.stdout, worker.stderr).toContain('is running');
    workers.add(worker);
  }
}

/** Takes the worker with this process id off the staff. */
function single(processId) {
  const worker = [...workers].find((one) => one.logs()[0].processId === processId);
  workers.delete(worker);
  return worker;
}

const scansOf = (catalogId) => rows('SELECT * FROM "Scan" WHERE "catalogId" = $1 ORDER BY id', catalogId);
const lastScan = (catalogId, expected) =>
  eventually(async () => {
    const scan = (await scansOf(catalogId)).at(-1);
    expect(scan).toMatchObject(expected);
    return scan;
  });

async function connect(records, { isFollowed = false } = {}) {
  const standIn = await startStandIn(JSON.parse(JSON.stringify(records.flat(2))), { version: 'v1.7.0' });
  Object.assign(standIn.feed, { isGranted: isFollowed, secondMs: 100 });
  const receiver = await startReceiver();
  const catalogId = await api.catalogs.connect.mutate({ name: 'Live', url: standIn.url, token: TOKEN });
  onTestFinished(async () => {
    await api.catalogs.remove.mutate({ catalogId });
    receiver.stop();
    await standIn.stop();
  });
  await lastScan(catalogId, { status: 'succeeded' });
  await api.operations.addWebhook.mutate({
    catalogId,
    kind: 'webhook',
    url: receiver.url,
    leastSeverity: 'low',
  });
  return { standIn, receiver, catalogId };
}

const hang = ({ url }) => url.includes('scroll');

async function expectOneNewFinding({ catalogId, receiver }) {
  await eventually(async () =>
    expect((await api.operations.webhooks.query({ catalogId }))[0].deliveries).toMatchObject([
      { status: 'delivered' },
    ]),
  );
  const { id } = (await scansOf(catalogId)).at(-1);
  expect(await rows('SELECT kind FROM "FindingEvent" WHERE "scanId" = $1', id)).toEqual([{ kind: 'opened' }]);
  expect(receiver.requests.map(({ body }) => body.headline)).toEqual(['1 new finding']);
}

beforeAll(async () => {
  [consoles] = await Promise.all([Promise.all([1, 2].map(() => cluster.console('--no-work'))), hire(2)]);
  api = consoles[0].api;
});
afterEach(() =>
  expect(cluster.started.map(({ stderr }) => stderr).join()).not.toMatch(/eyJ|s3cret|every process shares/),
);

test('four processes that start together on an empty database migrate it once, and add one demo', async () => {
  const catalogs = await api.catalogs.list.query();
  expect(catalogs.map(({ kind }) => kind)).toEqual(['demo']);
  expect(await api.operations.workers.query()).toEqual({ working: 2, disagreement: null });
  await lastScan(catalogs[0].id, { status: 'succeeded', attempts: 1 });
  expect(cluster.started.flatMap((one) => one.logs()).filter(({ level }) => level !== 'info')).toEqual([]);
});

test('a process with another secret key is refused while others run, and told why', async () => {
  const stranger = await cluster.worker({ LINEAMENT_SECRET_KEY: `not ${SHARED_KEY}` }, '--new-key');
  expect(await stranger.exited).toBe(2);
  expect(stranger.stderr).toContain('the same LINEAMENT_SECRET_KEY');
});

test('a scheduled scan runs once, and every console then shows its graph', async () => {
  const live = await connect(shop({ isLabelled: true }));
  const { catalogId } = live;
  const found = () =>
    Promise.all(
      consoles.map(async (one) => (await one.api.graph.search.query({ catalogId, text: 'phone' })).total),
    );
  expect(await found()).toEqual([2, 2]);
  live.standIn.replace(shop({ extraColumn: 'phone' }));
  await api.operations.setSchedule.mutate({ catalogId, timing: { cron: '0 6 29 2 *', timeZone: 'UTC' } });
  await rows(`UPDATE "ScanSchedule" SET "nextRunAt" = now() - interval '9 years'`);
  await expectOneNewFinding(live);
  expect((await scansOf(catalogId)).map(({ actor }) => actor).slice(1)).toEqual(['the schedule']);
  expect(await found()).toEqual([3, 3]);
});

test('one worker follows a DataHub, and another reads on when it is killed', async () => {
  await hire(2);
  const live = await connect(shop({ isLabelled: true }), { isFollowed: true });
  const { standIn, catalogId } = live;
  const followerId = await eventually(async () => {
    const [catalog] = await rows('SELECT "followerId" FROM "Catalog" WHERE id = $1', catalogId);
    expect([catalog.followerId, standIn.feed.mostBusy]).toEqual([expect.any(String), 1]);
    return catalog.followerId;
  });
  await single(followerId).stop('SIGKILL');
  standIn.requests.length = 0;
  standIn.replace(shop());
  await expectOneNewFinding(live);
  expect(standIn.requests.filter((url) => url.includes('scroll'))).toEqual([]);
});

test('a scan outlives a worker that is stopped, one killed as it reads, and one killed as it saves', async () => {
  await hire(4);
  const live = await connect(shop({ isLabelled: true }));
  const { standIn, catalogId } = live;
  standIn.replace(shop());
  standIn.intercept = hang;
  await api.catalogs.rescan.mutate({ catalogId });

  const first = await lastScan(catalogId, { status: 'running' });
  const stopped = single(first.workerId);
  expect(await stopped.stop()).toBe(0);
  expect(stopped.logs().at(-1)).toMatchObject({
    scanId: first.id,
    outcome: 'handed back',
    ms: expect.any(Number),
  });

  // Its findings are written by the time that it needs the outbox, so this holds it inside its transaction.
  const unblock = await cluster.block('LOCK "Delivery" IN SHARE MODE');
  onTestFinished(unblock);
  await single((await lastScan(catalogId, { status: 'running', attempts: 1 })).workerId).stop('SIGKILL');
  standIn.intercept = null;
  const saving = `SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query ~ '^INSERT.*Delivery'`;
  await eventually(async () => expect(await rows(saving)).toHaveLength(1));
  await single((await lastScan(catalogId, { attempts: 2 })).workerId).stop('SIGKILL');
  await unblock();

  await lastScan(catalogId, { id: first.id, status: 'succeeded', attempts: 3 });
  await expectOneNewFinding(live);
  expect(await rows(`SELECT 1 FROM "Blob" WHERE "catalogId" = $1`, catalogId)).toHaveLength(1);
});

test('a scan that has killed three workers is given up, and the next one works', async () => {
  await hire(4);
  const { standIn, catalogId } = await connect(shop());
  standIn.intercept = hang;
  await api.catalogs.rescan.mutate({ catalogId });
  for (const attempts of [1, 2, 3])
    await single((await lastScan(catalogId, { status: 'running', attempts })).workerId).stop('SIGKILL');
  await lastScan(catalogId, { status: 'failed', error: expect.stringContaining('died 3 times') });
  standIn.intercept = null;
  await api.catalogs.rescan.mutate({ catalogId });
  await lastScan(catalogId, { status: 'succeeded' });
});

test('writes outlive a worker killed before one lands, one killed after, and one that froze', async () => {
  await hire(4);
  const { standIn, catalogId } = await connect(unlabelled());
  const writer = async () =>
    (await rows('SELECT "writerId" FROM "Catalog" WHERE id = $1', catalogId))[0].writerId;
  let frozen = null;
  let writes = 0;
  let hasLanded = false;
  standIn.sabotage = async ({ isWrite }) => {
    if (isWrite && ++writes === 2) {
      await single(await writer()).stop('SIGKILL');
      return 503;
    }
    if (!isWrite && hasLanded && writes === 4) {
      hasLanded = false;
      await single(await writer()).stop('SIGKILL');
    } else if (!isWrite && hasLanded && writes === 6) {
      hasLanded = false;
      const id = await writer();
      frozen = single(id);
      frozen.signal('SIGSTOP');
      // What Postgres does by itself after 45 seconds of silence.
      await rows(
        'SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name LIKE $1',
        `lineament worker ${id}%`,
      );
    }
    hasLanded = isWrite;
    return null;
  };

  const { items } = await api.findings.list.query({ catalogId, detector: ['pii-regression'] });
  const item = ticked(await api.approvals.preview.query({ catalogId, id: items[0].id }), () => true);
  const [{ approvalId }] = await api.approvals.approve.mutate({ catalogId, items: [item] });
  const approval = async () =>
    (await rows('SELECT status, verdict FROM "Approval" WHERE id = $1', approvalId))[0];
  await eventually(async () => expect((await approval()).status).toBe('confirmed'));
  const sent = standIn.writes.map((write) => JSON.stringify(write));
  frozen.signal('SIGCONT');
  await eventually(() => expect(frozen.logs().map(({ msg }) => msg)).toContain('The database answers again'));
  await eventually(async () => expect((await approval()).verdict).toBe('verified'));
  expect(await frozen.stop()).toBe(0);

  const own = await rows('SELECT status, "isOurs" FROM "Write" WHERE "approvalId" = $1', approvalId);
  const confirmations = await rows(
    `SELECT 1 FROM "AuditEntry" WHERE "approvalId" = $1 AND action = 'confirmed'`,
    approvalId,
  );
  expect([workers.size, own.length]).toEqual([1, 15]);
  expect(own).toEqual(own.map(() => ({ status: 'confirmed', isOurs: true })));
  expect([sent.length, new Set(sent).size, confirmations.length]).toEqual([15, 15, 15]);
  expect([...standIn.entities.keys()].filter((urn) => urn.startsWith('urn:li:incident:'))).toHaveLength(1);
});

test('a build runs only in the console that was asked, and is interrupted when that one dies', async () => {
  const [{ id: catalogId }] = await api.catalogs.list.query();
  const asked = await cluster.console('--no-work');
  const change = { kind: 'rename', to: 'member_key' };
  const request = {
    catalogId,
    asset: 'stg_members',
    column: 'member_id',
    change,
    target: 'local',
    digest: '',
  };
  asked.signal('SIGSTOP');
  const [{ id }] = await rows(
    `INSERT INTO "FixBuild" ("catalogId", key, request, actor, "workerId") VALUES ($1, '', $2, '', $3) RETURNING id`,
    catalogId,
    request,
    asked.logs()[0].processId,
  );
  await rows(`INSERT INTO pgboss.job (name, singleton_key) VALUES ('build', $1)`, id);
  await rows(`NOTIFY lineament, 'test job build'`);
  await eventually(async () =>
    expect(await rows(`SELECT state FROM pgboss.job WHERE name = 'build'`)).toEqual([{ state: 'completed' }]),
  );
  const build = async () => (await rows('SELECT * FROM "FixBuild" WHERE id = $1', id))[0];
  expect(await build()).toMatchObject({ isClaimed: false, outcome: null });
  await asked.stop('SIGKILL');
  await eventually(async () => expect((await build()).outcome.error).toContain('was interrupted'));
});

test('every process carries on when the database has dropped them all', async () => {
  const live = await connect(shop({ isLabelled: true }));
  await rows(
    'SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()',
  );
  await eventually(async () => expect(await api.operations.workers.query()).toMatchObject({ working: 1 }));
  live.standIn.replace(shop());
  await api.catalogs.rescan.mutate({ catalogId: live.catalogId });
  await expectOneNewFinding(live);
});

test('a console that is told to stop answers the request in flight first', async () => {
  const [{ id: catalogId }] = await api.catalogs.list.query();
  const unblock = await cluster.block('LOCK "ScanSchedule"');
  const answer = consoles[1].api.operations.schedule.query({ catalogId });
  const waiting = `SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query ~ 'ScanSchedule"."catalogId" = \\$1'`;
  await eventually(async () => expect(await rows(waiting)).toHaveLength(1));
  const exited = consoles[1].stop();
  await eventually(() => expect(fetch(`${consoles[1].url}/api/health`)).rejects.toThrow());
  await unblock();
  expect([await answer, await exited]).toEqual([null, 0]);
});
