import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startHttpConsole } from '@/test/http-console';
import { startReceiver } from '@/test/receiver';
import { useServices } from '@/test/services';
import { shop } from '@/test/shop';
import { startStandIn, TOKEN } from '@/test/stand-in';
import { addMember, PASSWORD } from '@/test/team';

const harness = useServices();
const model = (url) => ({ provider: 'openai-compatible', model: 'tiny', url });
let [site, admin, dataHub, id, own, elsewhere, receiver, hook] = [];

beforeAll(async () => {
  site = await startHttpConsole(harness.services);
  const { email } = await addMember(harness.services.db, {
    email: 'admin@example.com',
    role: 'admin',
    password: PASSWORD,
  });
  admin = site.visitor();
  await admin.signIn(email);
  dataHub = await startStandIn(shop());
  [elsewhere, receiver] = [await startReceiver(), await startReceiver()];
  own = {
    catalogId: await admin.call('catalogs.connect', { name: 'Sealed', url: dataHub.url, token: TOKEN }),
  };
  await harness.waitForScan(own.catalogId);
  [{ id }] = await harness.findings(own.catalogId, { detector: ['pii-regression'] });
  const origin = new URL(receiver.url).origin;
  const address = `postgres://me:warehouse-password@${new URL(origin).host}/dw`;
  await admin.call('warehouse.connect', { ...own, platform: 'postgres', address, isUnchecked: true });
  await admin.call('assistant.setModel', { ...own, settings: model(origin), apiKey: 'model-key' });
  hook = await admin.call('operations.addWebhook', {
    ...own,
    kind: 'webhook',
    url: receiver.url,
    leastSeverity: 'low',
  });
});
afterAll(() => Promise.all([site, dataHub, elsewhere, receiver].map((server) => server.stop())));

test('the stored secrets are these, and no table holds one in the clear', async () => {
  const columns = readFileSync('prisma/schema.prisma', 'utf8').match(/(?<=^ +)sealed\w+/gm);
  expect(columns).toEqual([
    'sealedToken',
    'sealedAddress',
    'sealedKey',
    'sealedUrl',
    'sealedSecret',
    'sealedLink',
    'sealedPassword',
  ]);
  const { db } = harness.services;
  const tables =
    await db.$queryRaw`SELECT tablename::text AS name FROM pg_tables WHERE schemaname = 'public'`;
  const rows = await Promise.all(
    tables.map(({ name }) => db.$queryRawUnsafe(`SELECT t::text AS row FROM "${name}" t`)),
  );
  const everything = JSON.stringify(rows);
  expect(everything).toContain(dataHub.url);
  const secrets = [
    TOKEN,
    'warehouse-password',
    'model-key',
    new URL(receiver.url).pathname,
    hook.secret,
    PASSWORD,
  ];
  expect(secrets.filter((secret) => everything.includes(secret))).toEqual([]);
});

test('a stored secret follows no address that is changed, in a form or in the database', async () => {
  const { db, secrets } = harness.services;
  const url = new URL(elsewhere.url).origin;
  const ask = () => admin.call('assistant.ask', { ...own, topic: { job: 'explain', findingId: id } });
  await expect(admin.call('catalogs.update', { ...own, name: 'Sealed', url })).rejects.toThrow('token again');
  await db.languageModel.update({
    where: own,
    data: { settings: { ...(await admin.call('assistant.model', own)), url } },
  });
  await expect(ask()).rejects.toThrow('cannot be decrypted');
  await admin.call('assistant.setModel', { ...own, settings: model(`${url}/v1`) });
  expect(await db.languageModel.findUnique({ where: own })).toMatchObject({ sealedKey: null });

  await db.catalog.update({ where: { id: own.catalogId }, data: { url } });
  await expect(admin.call('policy.import', own)).rejects.toThrow('cannot be decrypted');

  await db.webhook.update({
    where: { id: hook.id },
    data: { sealedUrl: secrets.seal(elsewhere.url, hook.id) },
  });
  expect((await admin.call('operations.testWebhook', { ...own, id: hook.id })).error).toContain('decrypted');

  // A warehouse's password has no address but the one that is sealed with it.
  const address = `postgres://me@${new URL(url).host}/dw`;
  await admin.call('warehouse.connect', { ...own, platform: 'postgres', address, isUnchecked: true });
  const { sealedAddress } = await db.warehouse.findFirst({ where: own });
  expect(secrets.open(sealedAddress, `warehouse ${own.catalogId} postgres`)).toBe(address);
  expect(elsewhere.requests).toEqual([]);
});
