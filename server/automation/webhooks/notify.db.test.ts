import { createHmac } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { deliveryHandler } from '@/server/automation/outbox/deliver';
import { eventually } from '@/test/eventually';
import { startReceiver } from '@/test/receiver';
import { table } from '@/test/records';
import { useServices } from '@/test/services';
import { shop } from '@/test/shop';

const app = useServices();

async function listen(catalogId, settings = {}) {
  const receiver = await startReceiver();
  onTestFinished(receiver.stop);
  const input = { catalogId, kind: 'webhook', url: receiver.url, leastSeverity: 'low', ...settings };
  return { ...receiver, catalogId, ...(await app.api.operations.addWebhook(input)) };
}

const deliveriesOf = async ({ catalogId, id }) =>
  (await app.api.operations.webhooks({ catalogId })).find((webhook) => webhook.id === id).deliveries;

const lastDelivery = (hook, expected) =>
  eventually(async () => {
    const [latest] = await deliveriesOf(hook);
    expect(latest).toMatchObject(expected);
    return latest;
  });

/** Skips the back-off, and has two more workers race for what is due. */
async function hurry({ id }) {
  await app.services.db.delivery.updateMany({
    where: { webhookId: id },
    data: { nextAttemptAt: new Date(0) },
  });
  const { signal } = new AbortController();
  await Promise.all([1, 2].map(() => deliveryHandler(app.services).run(id, signal)));
}

test('new, regressed and worsened findings go once, signed, and old or dismissed ones never', async () => {
  const catalogId = await app.importCatalog(shop({ isLabelled: true }));
  const hook = await listen(catalogId);
  const slack = await listen(catalogId, { kind: 'slack' });
  await app.rescan(catalogId, shop());
  await app.rescan(catalogId, shop({ isLabelled: true }));
  await app.rescan(catalogId, shop());
  const [{ id }] = await app.findings(catalogId, { detector: ['pii-regression'] });
  await app.api.findings.dismiss({ catalogId, ids: [id], reason: 'Known' });
  await app.rescan(catalogId, shop({ isLabelled: true }));
  await app.rescan(catalogId, shop());
  await app.rescan(catalogId, shop({ extraColumn: 'phone' }));

  const delivered = Array(3).fill({ status: 'delivered', attempts: 1 });
  for (const one of [hook, slack])
    await eventually(async () => expect(await deliveriesOf(one)).toMatchObject(delivered));
  expect(hook.requests.map(({ body }) => body.findings.map((one) => [one.id, one.news]))).toEqual(
    ['new', 'regressed', 'worsened'].map((news) => [[id, news]]),
  );
  expect(slack.requests.map(({ body }) => body.text)).toEqual(
    ['new', 'regressed', 'worsened'].map((news) => `Lineament: 1 ${news} finding`),
  );

  const [{ headers, raw, body }] = hook.requests;
  const signature = createHmac('sha256', Buffer.from(hook.secret.replace('whsec_', ''), 'base64'))
    .update(`${body.id}.${headers['webhook-timestamp']}.${raw}`)
    .digest('base64');
  expect(headers).toMatchObject({ 'idempotency-key': body.id, 'webhook-signature': `v1,${signature}` });
  expect(body.findings[0].url).toBe(`http://127.0.0.1:4747/c/${catalogId}/findings/${id}`);
});

test('a first scan is only counted, and a flood is paged for programs and cut short for people', async () => {
  const catalogId = await app.importCatalog('not an export');
  const hook = await listen(catalogId);
  const slack = await listen(catalogId, { kind: 'slack' });
  const picky = await listen(catalogId, { leastSeverity: 'critical' });
  await app.rescan(catalogId, shop());
  await lastDelivery(hook, { status: 'delivered', headline: '3 findings from the first scan' });
  expect(hook.requests).toMatchObject([{ body: { type: 'first-scan', findings: [] } }]);

  const leaks = Array.from({ length: 230 }, (_, n) => [
    table(`dw.raw.people_${n}`, 'email #PII', { owners: ['crm'] }),
    table(`dw.out.list_${n}`, 'contact', {
      owners: ['crm'],
      from: { contact: `dw.raw.people_${n}/email as COPY: email` },
    }),
  ]);
  await app.rescan(catalogId, [...shop(), ...leaks.flat(2)]);
  await eventually(() => expect([hook.requests.length, slack.requests.length]).toEqual([3, 2]));
  const sent = hook.requests.flatMap(({ body }) => body.findings.map(({ id }) => id));
  const all = await app.services.db.finding.count({ where: { catalogId } });
  expect([sent.length, new Set(sent).size]).toEqual([all - 3, all - 3]);
  expect(slack.requests[1].raw).toContain(`And ${all - 13} more.`);
  expect(await deliveriesOf(picky)).toEqual([]);
});

test('a refused message is tried again later under one key, given up in the end, and can be sent again', async () => {
  const catalogId = await app.importCatalog(shop({ isLabelled: true }));
  const hook = await listen(catalogId);
  hook.answers.push([429, { 'retry-after': '600' }], [503], [404]);
  await app.rescan(catalogId, shop());
  const waiting = await lastDelivery(hook, { status: 'pending', error: 'It answered 429.' });
  expect(Date.parse(waiting.nextAttemptAt) - Date.parse(waiting.at)).toBeGreaterThanOrEqual(600_000);
  await hurry(hook);
  await lastDelivery(hook, { status: 'pending', attempts: 2, error: 'It answered 503.' });
  await hurry(hook);
  await lastDelivery(hook, { status: 'failed', attempts: 3, error: 'It answered 404.' });

  await app.api.operations.retryDelivery({ catalogId, id: waiting.id });
  await lastDelivery(hook, { status: 'delivered', error: null });
  expect(hook.requests.map(({ headers }) => headers['idempotency-key'])).toEqual(Array(4).fill(waiting.id));

  hook.answers.push([500]);
  await app.services.db.delivery.update({
    where: { id: waiting.id },
    data: { status: 'pending', attempts: 9 },
  });
  await hurry(hook);
  await lastDelivery(hook, { status: 'failed', attempts: 10 });
});

test('a test says what became of it, follows no redirect, and the address is never shown', async () => {
  const { operations, audit } = app.api;
  const catalogId = await app.importCatalog(shop());
  const hook = await listen(catalogId);
  const named = { catalogId, id: hook.id };
  expect(await operations.testWebhook(named)).toEqual({ error: null });
  hook.answers.push([307, { location: '/elsewhere' }]);
  expect((await operations.testWebhook(named)).error).toContain('redirects are not followed');
  expect(hook.requests.map(({ body }) => body.type)).toEqual(['test', 'test']);
  hook.stop();
  expect((await operations.testWebhook(named)).error).toContain('It could not be reached');

  const visible = [
    await operations.webhooks({ catalogId }),
    await audit.export({ catalogId, format: 'json' }),
    await app.services.db.webhook.findMany(),
  ];
  expect(JSON.stringify(visible)).not.toMatch(/s3cret|whsec_/);
  for (const [url, error] of [
    [hook.url, 'notified already'],
    ['hooks.example/x', 'starting with https://'],
    ['ftp://127.0.0.1/x', 'starting with https://'],
    [hook.url.replace('//', '//me:pw@'), 'Leave the user name'],
  ])
    await expect(
      operations.addWebhook({ catalogId, kind: 'slack', url, leastSeverity: 'low' }),
    ).rejects.toThrow(error);
  await expect(operations.removeWebhook({ ...named, catalogId: 'other' })).rejects.toThrow('no such');
  await operations.removeWebhook(named);
  expect(await operations.webhooks({ catalogId })).toEqual([]);
});
