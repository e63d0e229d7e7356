import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { scan } from '@/engine/scan/scan';
import { contextOf } from '@/test/assistant';
import { lineament, lineamentJson } from '@/test/cli';
import { createScratch } from '@/test/scratch';
import { briefIn, opinion, report, startScriptedModel, TOKENS } from '@/test/scripted-model';
import { shop } from '@/test/shop';

const scratch = createScratch();
const model = await startScriptedModel();
afterAll(async () => {
  await model.stop();
  scratch.remove();
});

const from = ['--from', scratch.write('shop.json', shop())];
const home = join(scratch.folder, 'home');
const env = { LINEAMENT_HOME: home, LINEAMENT_MODEL: 'tiny', LINEAMENT_MODEL_URL: model.url };
const { findings } = scan(contextOf(shop()));
const explain = ['explain', ...from, '--finding', findings[0].id.slice(0, 8)];

test('with no model, the plain finding is printed with a note', async () => {
  const { code, stdout } = await lineament(explain, { LINEAMENT_MODEL_URL: model.url });
  expect([code, model.requests]).toEqual([0, []]);
  expect(stdout).toContain(findings[0].summary);
  expect(stdout).toContain('Note: No model is set');
});

test('an explanation is marked, cannot reach the terminal, and is cached with a receipt', async () => {
  model.say(report({ headline: 'Look\u001b[2J\nCRITICAL  forged' }));
  const { stdout } = await lineament(explain, env);
  expect(stdout).toMatch(
    /Model-written by tiny \(120 tokens in, 30 out, .*\n│ Look\ufffd\[2J CRITICAL {2}forged\n/,
  );
  expect(await lineamentJson(explain, env)).toMatchObject({ receipt: { isCached: true }, note: null });
  expect(model.requests).toHaveLength(1);
  expect(JSON.parse(readFileSync(join(home, 'assistant', 'receipts.jsonl'), 'utf8'))).toMatchObject({
    ...{ outcome: 'accepted', subject: findings[0].id, tokens: TOKENS },
  });
});

test('a babbling model leaves the plain review', async () => {
  model.say('la la la');
  const change = ['--asset', 'raw.customers', '--column', 'email', '--rename', 'mail'];
  expect(await lineamentJson(['explain', ...from, ...change], env)).toMatchObject({
    review: { verdict: 'breaking' },
    note: "The model's answer was rejected. It is not JSON.",
  });
});

test("triage keeps the detector's severities, and stops asking a model that has failed", async () => {
  model.say(
    (request) => opinion(briefIn(request).severity),
    (_, response) => void response.writeHead(503).end(),
  );
  const { triaged } = await lineamentJson(['triage', ...from, '--limit', '3'], env);
  expect(triaged.map(({ finding }) => finding.severity)).toEqual(
    findings.slice(0, 3).map((one) => one.severity),
  );
  expect(triaged.map(({ receipt }) => receipt?.outcome)).toEqual(['accepted', 'failed', undefined]);
});

test('a nomination is measured in the warehouse, and no count reaches the model', async () => {
  model.say((request) => {
    const [{ asset, columns }] = briefIn(request).tables;
    return { asset, columns: columns.slice(0, 3).map(({ name }) => name), reason: 'They are rare together.' };
  });
  const { shortlist, proof } = await lineamentJson(
    ['nominate', '--from', 'demo/catalogs/faulty', '--warehouse', 'demo'],
    { ...env, LINEAMENT_HOME: 'dist/test-home', LINEAMENT_MODEL: `tiny-${Date.now()}` },
  );
  expect(proof).toMatchObject({ asset: shortlist[0].asset, measured: true });
  expect(proof.risk.total).toBeGreaterThan(0);
  expect(model.requests).toHaveLength(1);
});

test('an unknown finding is an error', async () => {
  const { code, stderr } = await lineament(['explain', ...from, '--finding', 'nope'], env);
  expect([code, stderr]).toEqual([2, expect.stringContaining('No finding has the id "nope"')]);
});
