import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { createScratch } from '@/test/scratch';
import { briefIn, opinion, startScriptedModel, TOKENS } from '@/test/scripted-model';
import { heldOutIds, scenarioOf, trainingIds } from '../scenarios/scenarios';
import { runCommand } from './commands';

const model = await startScriptedModel();
const { folder, remove } = createScratch();
afterAll(() => model.stop());
afterAll(remove);

const NEXT_TO = { critical: 'high', high: 'medium', medium: 'low', low: 'medium' };
const FAR_FROM = { critical: 'low', high: 'low', medium: 'critical', low: 'critical' };
const times = (length, move) => Array.from({ length }, () => move);
const saying = (choose, fields) => (request) => opinion(choose(briefIn(request).severity), fields);
const labelled = (scenario, severity) =>
  JSON.stringify({ scenario, job: 'triage', teacher: 't', answer: opinion(severity) });

test('npm run eval counts each way in which a model goes wrong, beside the baselines', async () => {
  // The teacher agrees with the detector on all but the last three, where it is two steps or more away.
  const severities = heldOutIds(40)
    .map((id) => scenarioOf(id).finding.severity)
    .map((severity, at) => (at < 37 ? severity : FAR_FROM[severity]));
  const labels = join(folder, 'labels.jsonl');
  const lines = [
    ...heldOutIds(40).map((id, at) => labelled(id, severities[at])),
    ...trainingIds(3).map((id, at) => labelled(id, at === 0 ? 'high' : 'low')),
  ];
  writeFileSync(labels, lines.join('\n'));
  model.say(
    ...times(2, 'babble'),
    ...times(3, { severity: 'urgent' }),
    ...times(4, saying(String, { names: ['no_such_table'] })),
    ...times(
      5,
      saying((severity) => NEXT_TO[severity]),
    ),
    ...times(
      6,
      saying((severity) => FAR_FROM[severity]),
    ),
    (_, response) => void response.writeHead(503).end(),
    saying(String),
  );

  const { result } = await runCommand('score', ['--job', 'triage', '--labels', labels], model.url);
  expect(result.triage).toEqual({
    ...{ asked: 40, answered: 39, validJson: 37, fitsSchema: 34, withInventedIdentifiers: 4 },
    ...{ severityExact: 20, severityWithinOne: 25, sameAsDetector: 23, accepted: 24 },
    ...{ inputTokens: 39 * TOKENS.input, outputTokens: 39 * TOKENS.output },
  });
  const rated = (...some) => severities.filter((severity) => some.includes(severity)).length;
  expect(result.baselines).toEqual({
    commonest: { severity: 'low', severityExact: rated('low'), severityWithinOne: rated('low', 'medium') },
    detector: { severityExact: 37, severityWithinOne: 37 },
  });
  expect(new Set(model.requests.map(({ text }) => text)).size).toBe(40);
  expect(model.requests.every(({ schema }) => schema.required.includes('severity'))).toBe(true);
});
