import { afterAll, beforeAll, expect, test } from 'vitest';
import { table, urn } from '@/test/records';
import { briefIn, opinion, report, startScriptedModel, TOKENS } from '@/test/scripted-model';
import { useServices } from '@/test/services';
import { shop } from '@/test/shop';

const harness = useServices();
const model = await startScriptedModel();
afterAll(() => model.stop());

const settings = { provider: 'openai-compatible', model: 'tiny', url: model.url };
let catalogId = '';
let finding = null;
const topicOf = (job) => ({ job, findingId: finding.id });
const ask = (job, more) => harness.api.assistant.ask({ catalogId, topic: topicOf(job), ...more });
const adviceOn = (job) => harness.api.assistant.advice({ catalogId, topic: topicOf(job) });
const setModel = (more) => harness.api.assistant.setModel({ catalogId, settings, ...more });

beforeAll(async () => {
  catalogId = await harness.importCatalog(shop());
  [finding] = await harness.findings(catalogId, { detector: ['pii-regression'] });
});

test('no model is set at first, and setting one contacts nothing', async () => {
  expect(await harness.api.assistant.model({ catalogId })).toBeNull();
  await expect(ask('explain')).rejects.toThrow('No model is set');
  await setModel();
  expect(await adviceOn('explain')).toBeNull();
  expect(model.requests).toEqual([]);
});

test('a key is sealed, is kept for its address, and is forgotten when that changes', async () => {
  const other = await startScriptedModel();
  for (const server of [model, other]) server.say('babble');
  await setModel({ apiKey: 'sk-secret' });
  await setModel({ settings: { ...settings, model: 'larger' } });
  const { db } = harness.services;
  const stored = [await db.languageModel.findMany(), await db.auditEntry.findMany()];
  expect(JSON.stringify([stored, await harness.api.assistant.model({ catalogId })])).not.toContain(
    'sk-secret',
  );
  await ask('explain');

  await setModel({ settings: { ...settings, url: other.url } });
  await ask('explain');
  await other.stop();
  expect([model, other].map(({ requests }) => requests[0].key)).toEqual(['sk-secret', undefined]);
  await setModel();
});

test('an accepted answer is cached by its input, and a vetoed one does not replace it', async () => {
  model.say(report(), report({ names: ['invoices'] }));
  const first = await ask('explain');
  expect((await ask('explain')).id).toBe(first.id);
  expect(model.requests).toHaveLength(1);

  expect(await ask('explain', { isFresh: true })).toMatchObject({ outcome: 'vetoed', guard: 'identifiers' });
  expect(await adviceOn('explain')).toMatchObject({
    isStale: false,
    receipt: { id: first.id, tokens: TOKENS },
  });
  const { receipts, totals } = await harness.api.assistant.receipts({ catalogId, outcome: 'vetoed' });
  expect(receipts.map(({ guard }) => guard)).toEqual(['identifiers', 'json', 'json']);
  expect(totals).toEqual({ accepted: 1, vetoed: 3, failed: 0, tokens: 4 * (TOKENS.input + TOKENS.output) });
});

test("triage is recorded beside the detector's severity, and changes nothing else", async () => {
  const before = await harness.findings(catalogId);
  const to = finding.severity === 'high' ? 'medium' : 'high';
  model.say(opinion(to));
  await ask('triage');
  expect(await harness.api.assistant.triages({ catalogId })).toEqual({
    [finding.id]: { job: 'triage', from: finding.severity, to, reason: 'A report shows it.' },
  });
  expect(await harness.findings(catalogId)).toEqual(before);
  expect((await harness.api.audit.list({ catalogId })).lines[0]).toMatchObject({
    ...{ action: 'triaged', findingId: finding.id },
    reason: 'Written by tiny: A report shows it.',
  });
});

test('a change review is explained, and an unknown column is named', async () => {
  const topic = {
    job: 'explain',
    subject: { asset: urn('dw.raw.customers'), column: 'email' },
    change: { kind: 'drop' },
  };
  model.say(report({ names: ['mailing.contact'] }));
  expect(await harness.api.assistant.ask({ catalogId, topic })).toMatchObject({
    ...{ outcome: 'accepted', title: 'Dropping Snowflake customers.email' },
  });
  expect(briefIn(model.requests[0])).toMatchObject({ verdict: 'breaking', proposedChange: { kind: 'drop' } });
  const subject = { ...topic.subject, column: 'fax' };
  await expect(harness.api.assistant.ask({ catalogId, topic: { ...topic, subject } })).rejects.toThrow(
    'no column "fax"',
  );
});

test('an answer is marked as stale once its finding has changed', async () => {
  await harness.rescan(catalogId, shop({ isLabelled: true }));
  expect(await adviceOn('explain')).toMatchObject({ isStale: true });
});

test('a table is nominated once, and stays unmeasured where no warehouse is connected', async () => {
  const catalogId = await harness.importCatalog(table('db.members', 'member_id, zip_code, gender'));
  await setModel({ catalogId });
  model.say({ asset: 'members', columns: ['zip_code', 'gender'], reason: 'They are rare together.' });
  const { id: receiptId, result } = await harness.api.assistant.nominate({ catalogId });
  expect(result.question).toEqual({ columns: ['zip_code', 'gender'], person: 'member_id' });
  await expect(harness.api.assistant.measure({ catalogId, receiptId })).rejects.toThrow(
    'No warehouse is connected',
  );
  await expect(harness.api.assistant.nominate({ catalogId })).rejects.toThrow('nothing to nominate');
  expect(model.requests).toHaveLength(1);
});

test('a key that the server refuses does not replace the stored one', async () => {
  await setModel({ apiKey: 'sk-working' });
  model.say((_, response) => void response.writeHead(401).end('{}'));
  await expect(setModel({ apiKey: 'sk-mistyped' })).rejects.toThrow('refused the API key');
  model.say('babble');
  await ask('explain', { isFresh: true });
  await setModel({ apiKey: 'sk-newer' });
  await ask('explain', { isFresh: true });
  expect(model.requests.map(({ key }) => key)).toEqual(['sk-working', 'sk-newer', 'sk-newer']);
});
