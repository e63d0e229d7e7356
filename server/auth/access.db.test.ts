import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ROLES, SCOPES } from '@/engine/base/permissions';
import { createApp } from '@/server/api/http/handle-request';
import { appRouter } from '@/server/api/trpc/app-router';
import { noInput, query, router } from '@/server/api/trpc/trpc';
import { LOCAL_USER, personActor } from '@/server/platform/actors';
import { ticked } from '@/test/approving';
import { lineament, lineamentJson } from '@/test/cli';
import { startHttpConsole } from '@/test/http-console';
import { urn } from '@/test/records';
import { createScratch } from '@/test/scratch';
import { useServices } from '@/test/services';
import { shop } from '@/test/shop';
import { startStandIn, TOKEN } from '@/test/stand-in';
import { addMember, addToken, PASSWORD } from '@/test/team';

const harness = useServices();
const PROCEDURES = Object.entries(appRouter._def.procedures).map(([path, { _def }]) => ({ path, ..._def }));
const pathsWhere = (isWanted) =>
  PROCEDURES.filter(isWanted)
    .map(({ path }) => path)
    .sort();
const scratch = createScratch();
const [as, users] = [{}, {}];
let [site, dataHub, catalogId, id] = [];

const bearer = (token) => site.visitor({ authorization: `Bearer ${token}` });

beforeAll(async () => {
  const { db } = harness.services;
  site = await startHttpConsole(harness.services);
  as.nobody = site.visitor();
  for (const role of ROLES) {
    users[role] = await addMember(db, { email: `${role}@example.com`, role, password: PASSWORD });
    as[role] = site.visitor();
    await as[role].signIn(users[role].email);
  }
  for (const scope of SCOPES) as[`${scope} token`] = bearer(await addToken(db, users.admin, [scope]));
  as['unknown token'] = bearer('lnm_unknown');

  dataHub = await startStandIn(shop());
  catalogId = await as.admin.call('catalogs.connect', { name: 'Shop', url: dataHub.url, token: TOKEN });
  await harness.waitForScan(catalogId);
  [{ id }] = await harness.findings(catalogId, { detector: ['pii-regression'] });
});
afterAll(async () => {
  await Promise.all([site.stop(), dataHub.stop()]);
  scratch.remove();
});

/** Who holds each permission, spelled out apart from the code that decides it. */
const HOLDERS = {
  policy: ['viewer', 'approver', 'admin', 'policy token'],
  read: ['viewer', 'approver', 'admin', 'read token'],
  account: ['viewer', 'approver', 'admin'],
  comment: ['viewer', 'approver', 'admin'],
  scan: ['approver', 'admin', 'scan token'],
  triage: ['approver', 'admin', 'triage token'],
  approve: ['approver', 'admin'],
  administer: ['admin'],
};
/** What each router's procedures need, spelled out apart from their metadata. */
const NEEDS = {
  read: {
    approvals: 'list writes progress decisions trackRecord exportChanges labelPatch people',
    assistant: 'model advice triages receipts redTeam',
    audit: 'list last export',
    catalogs: 'list',
    comments: 'list mentions',
    contracts: 'get',
    findings: 'overview list ids facets csv badges get assignees workloads mine myWorkload',
    fixes: 'get latestBuild',
    graph: 'search estate lineage proof asset personalData personalDataCsv',
    models: 'list inputs',
    operations: 'workers schedule previewSchedule',
    policy: 'get export places',
    privacy: 'subject subjectStarts record signedRecord fides',
    reviews: 'preview inventory get list',
    report: 'summary list whole',
    rules: 'list data preview',
    warehouse: 'table query bundle',
  },
  account: {
    mail: 'preferences mute',
    team: 'members',
    tokens: 'list create revoke',
  },
  comment: {
    comments: 'people add remove',
  },
  scan: {
    catalogs: 'rescan cancelScan',
  },
  triage: {
    findings: 'assign dismiss reopen accept previewRouting route reschedule',
    reviews: 'save remove',
  },
  approve: {
    approvals: 'checkLabelPatch queue preview approve notPersonal undo retry',
    assistant: 'ask nominate measure',
    contracts: 'preview approve',
    fixes: 'decision approveDecision override build publish',
    models: 'declareLabel declarePair',
    policy: 'preview import save setClass declareKey suggestions acceptSuggestion declineSuggestion',
    privacy: 'saveActivity signRecord',
    rules: 'save declarePlace',
    warehouse: 'estimate measure compare choose',
  },
  administer: {
    assistant: 'setModel runRedTeam',
    catalogs: 'test connect import addDemo update remove removed access setAccess',
    fixes: 'register',
    mail: 'server setServer removeServer test digest setDigest sent retry owners setOwners',
    operations:
      'setSchedule setFollowing webhooks addWebhook updateWebhook renameWebhook removeWebhook testWebhook retryDelivery',
    team: 'invitations log invite resetPassword withdraw setRole remove',
    warehouse: 'test connect',
  },
};
const PERMISSIONS = Object.entries(NEEDS).flatMap(([permission, routers]) =>
  Object.entries(routers).flatMap(([prefix, names]) =>
    names.split(' ').map((name) => [`${prefix}.${name}`, permission]),
  ),
);
const permissionOf = (path) => new Map(PERMISSIONS).get(path);
const refusalFor = (who) => (who === 'nobody' || who === 'unknown token' ? 401 : 403);
const outcomeOf = ({ status }) =>
  status === 401 || status === 403 ? status : status < 500 ? 'let in' : 'failed';

describe('the table of permissions', () => {
  test('lists every procedure once, with the permission that it states', () => {
    expect(PROCEDURES.map(({ path, meta }) => [path, meta.permission]).sort()).toEqual(
      PERMISSIONS.toSorted(),
    );
  });

  test('denies a procedure that states none, even to an admin and to the local user', async () => {
    const unstated = router({ ask: query(undefined, noInput, () => 'answered') });
    for (const actor of [personActor(users.admin), LOCAL_USER])
      await expect(unstated.createCaller({ ...harness.services, actor }).ask()).rejects.toThrow(
        'No role may',
      );
  });

  test('lets a viewer change nothing but their own comments, mail and tokens', () => {
    expect(
      pathsWhere(({ path, type }) => type === 'mutation' && HOLDERS[permissionOf(path)].includes('viewer')),
    ).toEqual(['comments.add', 'comments.remove', 'mail.mute', 'tokens.create', 'tokens.revoke']);
  });

  test('leaves to an admin whatever takes an address, a secret or a path', () => {
    const fieldsOf = (schema) =>
      Object.entries(schema.shape ?? {})
        .flatMap(([name, field]) => [name, ...fieldsOf(field)])
        .concat(schema.unwrap ? fieldsOf(schema.unwrap()) : []);
    const sensitive = pathsWhere(({ inputs }) =>
      inputs
        .flatMap(({ schema }) => fieldsOf(schema))
        .some((name) => /url|address|token|secret|apiKey|folder|dir$|path|host/i.test(name)),
    );
    expect(sensitive).toEqual(
      expect.arrayContaining(['catalogs.test', 'warehouse.connect', 'assistant.setModel', 'fixes.register']),
    );
    expect(sensitive.filter((path) => permissionOf(path) !== 'administer')).toEqual([]);
  });
});

describe('with each role, each scope and none', () => {
  test('every procedure lets in only who it should', { timeout: 300_000 }, async () => {
    for (const { path, type, inputs } of PROCEDURES) {
      for (const [who, visitor] of Object.entries(as)) {
        const isHolder = HOLDERS[permissionOf(path)].includes(who);
        // No input fits, so a call that is let in goes no further. One that takes none would be carried out.
        if (isHolder && type === 'mutation' && inputs.length === 0) continue;
        const answer = await visitor.post(`/api/trpc/${path}`, 'no input fits');
        expect(outcomeOf(answer), `${path} as ${who}`).toBe(isHolder ? 'let in' : refusalFor(who));
      }
    }
  });

  test('every route lets in only who it should', async () => {
    const everybody = Object.keys(as).filter((who) => who !== 'unknown token');
    const expected = {
      'GET /api/health': Object.keys(as),
      'GET /api/trpc/:procedure': HOLDERS.read,
      'POST /api/trpc/:procedure': HOLDERS.read,
      'GET /api/session': everybody,
      'POST /api/uploads': HOLDERS.scan,
      'GET /api/catalogs/:catalogId/policy': HOLDERS.policy,
      'GET /api/catalogs/:catalogId/audit': HOLDERS.read,
      'POST /api/auth/sign-in': everybody,
      'POST /api/auth/offer': everybody,
      'POST /api/auth/join': everybody,
      'POST /api/auth/password': HOLDERS.account,
      'POST /api/auth/sign-out': everybody,
    };
    const routes = new Set(createApp(site).routes.map(({ method, path }) => `${method} ${path}`));
    const others = ['ALL /*', 'ALL /api/*', 'GET /measure/worker.js', 'GET /measure/duckdb.wasm'];
    expect(routes).toEqual(new Set([...Object.keys(expected), ...others]));
    for (const [route, holders] of Object.entries(expected)) {
      const [method, path] = route
        .replace(':procedure', 'catalogs.list')
        .replace(':catalogId', catalogId)
        .split(' ');
      for (const [who, visitor] of Object.entries(as)) {
        const answer = await (method === 'GET' ? visitor.send(path) : visitor.post(path, {}));
        expect(outcomeOf(answer), `${route} as ${who}`).toBe(
          holders.includes(who) ? 'let in' : refusalFor(who),
        );
      }
    }
    for (const role of ROLES) await as[role].signIn(users[role].email);
  });

  test('pages open only to a person, but for those that lead in', async () => {
    for (const [who, visitor] of Object.entries(as).filter(([name]) => name !== 'unknown token')) {
      for (const path of ['/team', `/c/${catalogId}/inbox?q=a`, '/_next/image', '/_next/static/../../team']) {
        const { status } = await visitor.send(path, { headers: { 'x-session': '{}' } });
        expect(status, `${path} as ${who}`).toBe(ROLES.includes(who) ? 200 : 303);
      }
      for (const path of ['/sign-in', '/join', '/_next/static/a.js', '/api/health'])
        expect((await visitor.send(path)).status).toBe(200);
    }
    expect((await as.nobody.send('/team?a=b')).headers.location).toBe('/sign-in?next=%2Fteam%3Fa%3Db');
  });

  test('a batch, which would slip past the rate limit, is refused', async () => {
    const { status } = await as.viewer.send('/api/trpc/catalogs.list,catalogs.list?batch=1&input={}');
    expect(status).toBe(400);
  });
});

describe('side doors', () => {
  test("none of a viewer's queries calls DataHub", async () => {
    const [asset, change] = [urn('dw.raw.customers'), { kind: 'drop' }];
    const input = {
      catalogId,
      id,
      asset,
      urn: asset,
      column: 'email',
      change,
      text: 'a',
      assets: [asset],
      format: 'csv',
      focus: { asset, column: null },
      question: { columns: ['email'] },
      topic: { job: 'explain', findingId: id },
      since: '2020-01-01',
      choice: { list: 'opened' },
    };
    const before = dataHub.requests.length;
    const paths = pathsWhere(({ path }) => permissionOf(path) === 'read');
    const answers = await Promise.all(paths.map((path) => as.viewer.post(`/api/trpc/${path}`, input)));
    expect(answers.filter(({ status }) => status === 200).length).toBeGreaterThan(paths.length * 0.75);
    expect(dataHub.requests.length).toBe(before);
  });

  test('an approver edits the policy, but not what is written without approval', async () => {
    const save = async (who, text) => {
      const draft = await who.call('policy.import', { catalogId, file: { name: 'policy.yml', text } });
      const { version } = await who.call('policy.get', { catalogId });
      return who.call('policy.save', { catalogId, draft, version });
    };
    for (const setting of ['autoApply: [label]', 'storePolicy: true', 'recordScans: true'])
      await expect(save(as.approver, `writeBack: { ${setting} }`)).rejects.toThrow('needs the admin role');
    await save(as.admin, 'writeBack: { autoApply: [deprecate] }');
    await save(as.approver, 'writeBack: { autoApply: [deprecate] }\nownership: { highReach: 5 }');
    expect((await as.viewer.call('policy.get', { catalogId })).version).toBe(2);
  });

  test('an approval names its person, and its links lead to the public URL', async () => {
    const viaLocalhost = { host: `localhost:${new URL(site.url).port}` };
    const ask = async (path, input) =>
      (await as.approver.post(`/api/trpc/${path}`, input, viaLocalhost)).body.result.data;
    const preview = await ask('approvals.preview', { catalogId, id });
    await ask('approvals.approve', { catalogId, items: [ticked(preview, ({ role }) => role !== 'fix')] });
    const writes = JSON.stringify(await harness.services.db.write.findMany());
    expect(writes).toContain(`${site.url}/c/${catalogId}/findings/${id}`);
    expect(writes).not.toContain('localhost');
    const { lines } = await as.viewer.call('audit.list', { catalogId, search: 'approved' });
    expect(lines).toMatchObject([{ actor: 'approver (approver@example.com)' }]);
  });

  test('a call that is too large or too deep gets a plain refusal', async () => {
    const send = async (path, body, headers) => {
      const answer = await as.admin.send(path, {
        method: 'POST',
        body,
        headers: { 'content-type': 'application/json', ...headers },
      });
      return [answer.status, answer.body.error.message ?? answer.body.error];
    };
    const [call, large] = ['/api/trpc/policy.save', JSON.stringify('a'.repeat(2 ** 22))];
    for (const headers of [{}, { 'transfer-encoding': 'chunked' }])
      expect(await send(call, large, headers)).toEqual([413, 'A call may hold at most 4 MB.']);
    expect(await send(call, '['.repeat(100_000))).toEqual([
      400,
      'A call may be nested at most 64 levels deep.',
    ]);
    expect(await send('/api/auth/sign-in', '{')).toEqual([400, 'The request is not JSON.']);
    expect(await send('/api/uploads', '', { 'content-length': 2 ** 33 + 1, connection: 'close' })).toEqual([
      413,
      expect.stringContaining('8 GB'),
    ]);
  });
});

describe('a token', () => {
  const create = (who, name, scopes = ['policy']) => who.call('tokens.create', { name, scopes, days: 30 });
  const policyUrl = () => `${site.url}/api/catalogs/${catalogId}/policy`;

  test("is stored as a hash, stays within its owner's role, expires and is revoked", async () => {
    const { db } = harness.services;
    await expect(create(as.viewer, 'Bot', ['triage'])).rejects.toThrow('needs the approver role');
    const secret = await create(as.viewer, 'Bot');
    await expect(create(as.viewer, 'Bot')).rejects.toThrow('already');
    const fetchPolicy = async () => (await bearer(secret).send(policyUrl())).body;
    expect(await fetchPolicy()).toContain('highReach: 5');
    const listed = await as.viewer.call('tokens.list');
    expect(listed).toMatchObject([{ name: 'Bot', ending: secret.slice(-4), lastUsedAt: expect.any(String) }]);
    expect(JSON.stringify([listed, await db.apiToken.findMany()])).not.toContain(secret.slice(4, -4));

    await db.apiToken.update({ where: { id: listed[0].id }, data: { expiresAt: new Date() } });
    expect((await fetchPolicy()).error).toMatch(/^The token expired/);
    await expect(as.approver.call('tokens.revoke', listed[0])).rejects.toThrow('no such token');
    await as.admin.call('tokens.revoke', listed[0]);
    expect((await fetchPolicy()).error).toMatch(/has been revoked/);
  });

  test("is told from its owner in the audit trail, and brings the console's dismissals to CI", async () => {
    await as['triage token'].call('findings.dismiss', { catalogId, ids: [id], reason: 'Masked' });
    const { lines } = await as.viewer.call('audit.list', { catalogId, search: 'dismissed' });
    expect(lines.at(-1)).toMatchObject({ action: 'dismissed', actor: 'token "triage" of admin@example.com' });

    const scan = ['scan', '--from', scratch.write('shop.json', JSON.stringify(shop()))];
    const env = { LINEAMENT_TOKEN: await create(as.viewer, 'CI') };
    const [plain, shared, printed, refused] = await Promise.all([
      lineamentJson(scan),
      lineamentJson([...scan, '--policy', policyUrl()], env),
      lineamentJson(['policy', '--policy', policyUrl()], env),
      lineament([...scan, '--policy', policyUrl()]),
    ]);
    const idsOf = ({ findings }) => findings.map((finding) => finding.id);
    expect(idsOf(plain)).toContain(id);
    expect(idsOf(shared)).toEqual(idsOf(plain).filter((other) => other !== id));
    expect(printed).toMatchObject({ ownership: { highReach: 5 }, dismissals: [{ id }] });
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('LINEAMENT_TOKEN') });
  });
});
