import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, expect, test } from 'vitest';
import { briefIn, opinion, startScriptedModel, TOKENS } from './scripted-model';

const model = await startScriptedModel();
afterAll(() => model.stop());

const NEXT_TO = { critical: 'high', high: 'medium', medium: 'low', low: 'medium' };
const FAR_FROM = { critical: 'low', high: 'low', medium: 'critical', low: 'critical' };
const times = (length, move) => Array.from({ length }, () => move);
const saying = (choose, fields) => (request) => opinion(choose(briefIn(request).severity), fields);

test('npm run eval counts each way in which a model goes wrong', async () => {
  model.say(
    ...times(2, 'babble'),
    ...times(3, { severity: 'urgent' }),
    ...times(
      4,
      saying((same) => same, { names: ['no_such_table'] }),
    ),
    ...times(
      5,
      saying((severity) => NEXT_TO[severity]),
    ),
    ...times(
      6,
      saying((severity) => FAR_FROM[severity]),
    ),
    (_, response) => void response.writeHead(503).end(),
    saying((same) => same),
  );
  const { stdout } = await promisify(execFile)('npm', ['run', '--silent', 'eval', '--', '--job', 'triage'], {
    env: {
      PATH: process.env.PATH,
      HOME: process.env.HOME,
      LINEAMENT_MODEL: 'scripted',
      LINEAMENT_MODEL_URL: model.url,
    },
  });
  const { severities, triage } = JSON.parse(stdout);
  expect(triage).toEqual({
    ...{ asked: 40, answered: 39, validJson: 37, fitsSchema: 34, withInventedIdentifiers: 4 },
    ...{ severityExact: 23, severityWithinOne: 28, accepted: 24 },
    ...{ inputTokens: 39 * TOKENS.input, outputTokens: 39 * TOKENS.output },
  });
  expect(Object.values(severities)).not.toContain(0);
  expect(new Set(model.requests.map(({ text }) => text)).size).toBe(40);
  expect(model.requests.every(({ schema }) => schema.required.includes('severity'))).toBe(true);
});
