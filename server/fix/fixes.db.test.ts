import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { ticked } from '@/test/approving';
import { checkOutDemo } from '@/test/demo-checkout';
import { eventually } from '@/test/eventually';
import { startGitHub } from '@/test/github-stand-in';
import { createScratch } from '@/test/scratch';
import { useServices } from '@/test/services';

const app = useServices();
const scratch = createScratch();
const github = await startGitHub();
const project = await checkOutDemo(scratch.folder);
const DARK = parse(readFileSync('demo/policies/dark.yml', 'utf8'));
let catalogId = '';
let request = {};

async function usePolicy(policy) {
  const { version, policy: current } = await app.api.policy.get({ catalogId });
  await app.api.policy.save({ catalogId, version, draft: { ...current, ...policy } });
  await app.waitForScan(catalogId);
}

beforeAll(async () => {
  for (const [name, value] of Object.entries({
    ...project.env,
    GITHUB_API_URL: github.url,
    GITHUB_TOKEN: 'write',
  }))
    vi.stubEnv(name, value);
  catalogId = await app.api.catalogs.addDemo();
  await app.waitForScan(catalogId);
  await usePolicy(DARK);
  request = {
    catalogId,
    asset: 'stg_members',
    column: 'member_id',
    change: { kind: 'rename', to: 'member_key' },
  };
});
afterAll(() => {
  vi.unstubAllEnvs();
  github.stop();
  scratch.remove();
});

test('a refusal holds whatever the browser asks, and its Decision is written on approval', async () => {
  const { fixes } = app.api;
  expect(await fixes.get(request)).toMatchObject({
    state: 'refused',
    refusal: { blindSpots: [{ platform: 'tableau' }] },
  });
  await expect(fixes.build({ ...request, digest: '', target: 'local' })).rejects.toThrow(
    'No code is written',
  );
  await expect(fixes.override({ ...request, reason: ' ' })).rejects.toThrow('An override needs a reason');

  const consent = ticked(await fixes.decision(request));
  expect(await fixes.approveDecision({ ...request, ...consent })).toMatchObject({ outcome: 'approved' });
  await eventually(async () =>
    expect((await fixes.decision(request)).approvals).toMatchObject([{ status: 'confirmed' }]),
  );
});

test('an overridden fix is built in the background, published, and recorded all the way', async () => {
  const { fixes } = app.api;
  await fixes.override({ ...request, reason: 'Tableau is retired' });
  expect(await fixes.get(request)).toMatchObject({ state: 'planned', project: { isBuiltIn: true } });
  await expect(fixes.register({ catalogId, project: { folder: scratch.folder } })).rejects.toThrow(
    'not a dbt project',
  );
  await fixes.register({ catalogId, project: { folder: project.folder } });

  const { key, digest, files, branchName } = (await fixes.get(request)).plan;
  expect(files.length).toBeGreaterThan(5);
  const latest = () => fixes.latestBuild({ catalogId, key, digest });
  await fixes.build({ ...request, digest, target: 'local' });
  expect(await latest()).toMatchObject({ outcome: null });
  await expect(fixes.build({ ...request, digest, target: 'local' })).rejects.toThrow('is being built');
  await vi.waitFor(async () => expect((await latest()).outcome).not.toBeNull(), {
    timeout: 100_000,
    interval: 200,
  });
  const { id: buildId, outcome } = await latest();
  expect(outcome).toMatchObject({ build: { status: 'verified', failures: [] } });

  const publish = (opensPullRequest) =>
    fixes.publish({ catalogId, buildId, branch: branchName, opensPullRequest });
  for (const opensPullRequest of [false, true, true]) await publish(opensPullRequest);
  expect(github.pulls).toMatchObject([
    { body: expect.stringContaining('Overridden by tester: Tableau is retired') },
  ]);
  expect(project.git('log', '-1', '--format=%(trailers:key=Override-Reason)', branchName)).toBe(
    'Override-Reason: Tableau is retired',
  );
  const trail = await app.services.db.auditEntry.findMany({
    where: { catalogId, reason: 'Tableau is retired' },
  });
  expect(new Set(trail.map(({ action }) => action))).toEqual(new Set(['overridden', 'built']));

  appendFileSync(join(project.folder, 'macros', 'generate_schema_name.sql'), '\n');
  await expect(publish(false)).rejects.toThrow('has changed');
});

test.each([
  ['another console that has gone', () => ({ workerId: 'gone' })],
  ['a release that named no console', () => ({})],
  [
    'this console, which could not save its outcome',
    () => ({ workerId: app.services.processId, isClaimed: true }),
  ],
])('a build left by %s is shown as interrupted', async (key, holder) => {
  const build = { catalogId, key, digest: 'digest' };
  await app.services.db.fixBuild.create({
    data: {
      catalogId,
      key,
      actor: 'tester',
      request: { ...request, digest: 'digest', target: 'local' },
      ...holder(),
    },
  });
  await eventually(async () =>
    expect((await app.api.fixes.latestBuild(build)).outcome.error).toContain('was interrupted'),
  );
});

test('a queued build whose job was lost is run all the same, and checks its plan again', async () => {
  const stale = { ...request, digest: 'stale', target: 'local' };
  await app.services.db.fixBuild.create({
    data: { catalogId, key: 'lost', actor: 'tester', request: stale, workerId: app.services.processId },
  });
  await eventually(async () =>
    expect(
      (await app.api.fixes.latestBuild({ catalogId, key: 'lost', digest: 'stale' })).outcome.error,
    ).toContain('has changed'),
  );
});

test('an override does not cover a blind spot that appears later', async () => {
  await usePolicy({
    platforms: [...DARK.platforms, { name: 'mode', connected: false, hostsConsumers: true }],
  });
  expect(await app.api.fixes.get(request)).toMatchObject({ state: 'refused', override: null });
});
