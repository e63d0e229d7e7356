import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { findingTask } from '@/engine/assistant/briefs';
import { promptOf } from '@/engine/assistant/prompt';
import { createScratch } from '@/test/scratch';
import { briefIn, opinion, report, startScriptedModel } from '@/test/scripted-model';
import { heldOutIds, scenarioOf, trainingIds } from '../scenarios/scenarios';
import { linesOf, runCommand } from './commands';

const model = await startScriptedModel();
const { folder, write, remove } = createScratch();
afterAll(() => model.stop());
afterAll(remove);

const FAR_FROM = { critical: 'low', high: 'low', medium: 'critical', low: 'critical' };
const scenarios = trainingIds(3).map(scenarioOf);
const [first, second, third] = scenarios.map(({ finding }) => finding.severity);
const refusing = (_, response) => void response.writeHead(429).end();

function lesson(name) {
  const [labels, out] = ['labels', 'pairs'].map((file) => join(folder, name, `${file}.jsonl`));
  const args = ['--labels', labels, '--out', out, '--scenarios', '3', '--held-out', '1'];
  return { labels, out, teach: (url = model.url) => runCommand('teach', args, url) };
}

test("the teacher never sees the detector's severity, and only what the product would show becomes a pair", async () => {
  const { labels, out, teach } = lesson('guards');
  model.say(
    ...[{ names: [], severity: first, reason: 'It is read.' }, report()],
    ...[opinion(FAR_FROM[second]), report({ impact: 'It breaks no_such_table.' })],
    ...['babble', report()],
    opinion('low'),
  );
  const { result, stderr } = await teach();

  expect(model.requests.map((request) => 'severity' in briefIn(request))).toEqual(Array(7).fill(false));
  expect(model.requests[0].text).toContain('Judge the severity yourself');
  expect(result).toMatchObject({ pairs: 3, leftOut: 3 });
  expect(stderr).toMatch(/7\/7 triage.*more than one step.*no_such_table.*not JSON/s);
  expect(linesOf(labels)).toHaveLength(7);
  const { context, finding, id } = scenarios[0];
  const { system, prompt } = promptOf(findingTask(context, 'triage', finding));
  expect(linesOf(out)[0]).toEqual({
    scenario: id,
    prompt: [
      { role: 'system', content: system },
      { role: 'user', content: prompt },
    ],
    completion: [{ role: 'assistant', content: `{"reason":"It is read.","severity":"${first}","names":[]}` }],
  });
});

test('it stops when the teacher does, and goes on without asking anything twice', async () => {
  const { labels, teach } = lesson('resume');
  model.say(opinion(first), report(), refusing);
  expect(await teach()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('2 of 7 answers are saved'),
  });
  expect(model.requests).toHaveLength(5);

  writeFileSync(labels, readFileSync(labels, 'utf8').trim());
  model.say(opinion(second), report(), opinion(third), report(), opinion('low'));
  expect((await teach()).result).toMatchObject({ pairs: 6, leftOut: 0 });
  expect(model.requests).toHaveLength(5);
  expect((await teach('')).result).toMatchObject({ pairs: 6 });

  writeFileSync(labels, '{"scenario":"ret', { flag: 'a' });
  expect(await teach()).toMatchObject({ code: 2, stderr: expect.stringContaining('Line 8 of') });
});

test('a new teacher is asked what the last one got wrong, held-out ratings too', async () => {
  const { labels, teach } = lesson('new-teacher');
  model.say(opinion(first), report(), 'babble', report(), opinion(third), report(), opinion('urgent'));
  expect((await teach()).result).toMatchObject({ pairs: 5, leftOut: 2 });

  writeFileSync(labels, readFileSync(labels, 'utf8').replaceAll('"scripted"', '"earlier"'));
  model.say(opinion(second), opinion('low'));
  expect((await teach()).result).toMatchObject({ pairs: 6, leftOut: 0 });
  expect(model.requests).toHaveLength(2);
});

test('neither labels nor pairs are lost to a mistyped flag', async () => {
  const label = JSON.stringify({
    scenario: heldOutIds(1)[0],
    job: 'triage',
    teacher: 't',
    answer: opinion('low'),
  });
  const [empty, kept] = [write('empty.jsonl', ''), write('kept.jsonl', label)];
  const none = ['--scenarios', '0', '--held-out', '0', '--out', kept];
  for (const [name, args, cause] of [
    ['teach', ['--labels', empty, ...none], 'holds no answer'],
    ['teach', ['--labels', join(folder, 'typo.jsonl'), ...none], 'typo.jsonl'],
    ['score', ['--labels', kept, '--receipts', kept], 'would be overwritten'],
  ])
    expect(await runCommand(name, args, model.url)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(cause),
    });
  expect(readFileSync(kept, 'utf8')).toBe(label);
});
