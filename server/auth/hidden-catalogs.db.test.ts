import { afterAll, beforeAll, expect, test } from 'vitest';
import { MIN_ROLE, SCOPES } from '@/engine/base/permissions';
import { createApp } from '@/server/api/http/handle-request';
import { appRouter } from '@/server/api/trpc/app-router';
import { personActor } from '@/server/platform/actors';
import { unlabelled } from '@/test/faulty-records';
import { useEveryFeature } from '@/test/fixtures/use-every-feature';
import { startHttpConsole } from '@/test/http-console';
import { allFieldsOf, fieldsOf, sampleInput } from '@/test/sample-input';
import { useServices } from '@/test/services';
import { addMember, addToken, PASSWORD } from '@/test/team';

// These tests walk the routers and the tables, so they cover a new procedure, route or table without naming it.

const harness = useServices();
/** An admin sees every catalog, so what only an admin can call hides nothing. */
const PROCEDURES = Object.entries(appRouter._def.procedures)
  .map(([path, { _def }]) => ({ path, ..._def }))
  .filter(({ meta }) => MIN_ROLE[meta.permission] !== 'admin');
const takesCatalog = (procedure) => 'catalogId' in fieldsOf(procedure);

/** The base cannot check these, so each either reads no catalog or keeps to `visibleTo`. */
const WITHOUT_CATALOG = `assistant.redTeam catalogs.list comments.mentions findings.mine findings.myWorkload
  mail.mute mail.preferences operations.previewSchedule operations.workers team.members tokens.create
  tokens.list tokens.revoke`.split(/\s+/);

/** For fields that a schema checks more closely than JSON Schema can say. */
const VALID = {
  category: 'user.name',
  never: [{ platform: 'tableau' }],
  before: null,
  after: null,
  change: { kind: 'drop' },
};

let [db, site, outsider, open, hidden, removed] = [];
/** The tables that have rows of a catalog. */
let tables = [];

const apiOf = (user) =>
  appRouter.createCaller({
    ...harness.services,
    actor: personActor(user),
    consoleUrl: 'https://example.com',
  });
const answerTo = (path, input) =>
  apiOf(outsider)
    [path](input)
    .then(
      (result) => JSON.stringify(result ?? null),
      ({ code, message }) => `${code}: ${message}`,
    );
const hiddenRows = (table) =>
  db.$queryRawUnsafe(
    `SELECT to_jsonb(t) AS row FROM "${table}" t WHERE "catalogId" = ANY($1) ORDER BY 1`,
    hidden,
  );

beforeAll(async () => {
  db = harness.services.db;
  await useEveryFeature({ services: harness.services, apiOf });
  hidden = (await db.catalog.findMany()).map(({ id }) => id);
  removed = (await db.removedCatalog.findFirst()).id;
  for (const catalogId of hidden) await harness.api.catalogs.setAccess({ catalogId, memberIds: [] });
  outsider = await addMember(db, { email: 'outsider@example.com', role: 'approver', password: PASSWORD });
  // What was theirs before they lost access. No list may count on its having been handed on.
  await db.finding.updateMany({ data: { assigneeId: outsider.id } });
  await db.comment.updateMany({ data: { mentions: [outsider.id], authorId: outsider.id } });
  open = await harness.importCatalog(JSON.stringify(unlabelled().flat()).replaceAll('dw.', 'other.'));
  site = await startHttpConsole(harness.services);
  const columns = await db.$queryRaw`
    SELECT table_name::text AS name FROM information_schema.columns
    WHERE table_schema = current_schema() AND column_name = 'catalogId'`;
  tables = columns.map(({ name }) => name);
});
afterAll(() => site.stop());

test('a procedure names its catalog in the one place that the base checks', () => {
  const without = PROCEDURES.filter((procedure) => !takesCatalog(procedure));
  expect(without.map(({ path }) => path).sort()).toEqual(WITHOUT_CATALOG);
  for (const procedure of PROCEDURES) {
    const { catalogId: _, ...others } = fieldsOf(procedure);
    expect(JSON.stringify(others), procedure.path).not.toMatch(/"\w*catalog(Ids?|s)?":/i);
  }
});

test('every procedure answers for a hidden catalog, a removed one and the team as for one that never was', async () => {
  for (const procedure of PROCEDURES.filter(takesCatalog)) {
    for (const catalogId of ['never-000000', hidden[0], removed, 'team']) {
      expect
        .soft(await answerTo(procedure.path, sampleInput(procedure, { ...VALID, catalogId })), procedure.path)
        .toBe('NOT_FOUND: There is no such catalog. It may have been removed.');
    }
  }
});

test("the id of a hidden catalog's row gets the answer of an unused id, and changes nothing", async () => {
  const before = await Promise.all(tables.map(hiddenRows));
  const ids = new Set(before.flatMap((rows) => [rows[0]?.row.id, rows.at(-1)?.row.id]));
  let asked = 0;
  for (const procedure of PROCEDURES) {
    for (const [name, field] of new Map(allFieldsOf(procedure))) {
      if (name === 'catalogId' || !/^ids?$|Ids?$/.test(name)) continue;
      const type = /"integer"/.test(JSON.stringify(field)) ? 'number' : 'string';
      const ask = async (id) => {
        const given = { ...VALID, catalogId: open, [name]: name.endsWith('s') ? [id] : id };
        const inputs = new Set(
          [0, -1].map((choice) => JSON.stringify(sampleInput(procedure, given, choice))),
        );
        const answers = [...inputs].map((input) => answerTo(procedure.path, JSON.parse(input)));
        return (await Promise.all(answers)).join('\n');
      };
      const unused = type === 'number' ? 987_654_321 : 'unused-id';
      const expected = await ask(unused);
      for (const id of [...ids].filter((one) => typeof one === type)) {
        expect
          .soft(await ask(id), `${procedure.path} with ${name} ${id}`)
          .toBe(expected.replaceAll(unused, id));
        asked++;
      }
    }
  }
  expect(asked).toBeGreaterThan(150);
  expect(await Promise.all(tables.map(hiddenRows))).toEqual(before);
});

test('no query, of another catalog or of none, mentions a hidden catalog or what is in it', async () => {
  const findings = await db.finding.findMany({ where: { catalogId: { in: hidden } }, select: { id: true } });
  const traces = [...hidden, removed, 'dw.marts', ...findings.map(({ id }) => id)];
  for (const procedure of PROCEDURES.filter(({ type }) => type === 'query')) {
    const input = sampleInput(procedure, { ...VALID, catalogId: open, text: 'mailing' });
    const inputs = takesCatalog(procedure) ? [input, { ...input, catalogId: undefined }] : [input];
    const answers = await Promise.all(inputs.map((one) => answerTo(procedure.path, one)));
    expect
      .soft(
        traces.filter((trace) => answers.join().includes(trace)),
        procedure.path,
      )
      .toEqual([]);
  }
  expect(await apiOf(outsider).catalogs.list()).toMatchObject([{ id: open }]);
});

test('every route that names a catalog hides it from a person and from their token', async () => {
  const person = site.visitor();
  await person.signIn(outsider.email);
  const token = site.visitor({ authorization: `Bearer ${await addToken(db, outsider, SCOPES)}` });
  const routes = createApp(site).routes.filter(({ path }) => path.includes(':') && !path.includes('/trpc/'));
  expect(routes.length).toBeGreaterThan(1);
  for (const { method, path } of routes) {
    expect(path).toContain('/:catalogId/');
    for (const visitor of [person, token]) {
      const ask = (id) => visitor.send(path.replace(':catalogId', id), { method });
      const { status, body } = await ask('never-000000');
      expect([status, (await ask(open)).status === 404], path).toEqual([404, false]);
      for (const id of [hidden[0], hidden[0].replace('-', '%2D'), removed, 'team'])
        expect(await ask(id), path).toMatchObject({ status, body });
    }
  }
});
