import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import undiciClock from 'undici/lib/util/timers.js';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { lookUp } from '@/engine/assistant/look-up';
import { assistantIn } from '@/server/platform/assistant-environment';
import { contextOf, labelTask } from '@/test/assistant';
import { urn } from '@/test/records';
import { createScratch } from '@/test/scratch';
import { opinion, report, startScriptedModel, TOKENS } from '@/test/scripted-model';
import { shop } from '@/test/shop';
import { startStandIn, TOKEN } from '@/test/stand-in';
import { consult } from './consult';
import { dataHubServer } from './datahub-tools';

const KEY = 'sk-test-key';
const model = await startScriptedModel();
afterAll(() => model.stop());

const context = contextOf(shop());
const [explain, triage] = ['explain', 'triage'].map((job) => labelTask(context, job));
const agreeing = (fields) => opinion(triage.severity, fields);
const ask = (task, settings = {}, options = {}) =>
  consult(task, {
    connection: {
      ...{ provider: 'openai-compatible', model: 'tiny', url: model.url, apiKey: KEY },
      ...{ timeoutSeconds: 60, usesTools: true, ...settings },
    },
    lookUp: (request) => lookUp(context, request),
    ...options,
  });
const failWith =
  (status, body = {}, headers = {}) =>
  (_, response) => {
    response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
  };

describe.each([
  ['openai-compatible', 'tiny'],
  ['anthropic', 'claude-sonnet-4-5'],
  ['anthropic', 'claude-3-haiku-20240307'],
  ['gemini', 'gemini-2.5-flash'],
])('%s with %s', (provider, name) => {
  test('is sent the key and the schema, and its answer and tokens are read', async () => {
    model.say(report());
    expect(await ask(explain, { provider, model: name })).toMatchObject({
      ...{ outcome: 'accepted', model: name, tokens: TOKENS },
      result: { headline: report().headline },
    });
    const [{ key, schema, tools }, second] = model.requests;
    expect([key, Object.keys(schema.properties), tools, second]).toEqual([
      KEY,
      Object.keys(report()),
      [],
      undefined,
    ]);
  });

  test('may look something up, and then name what it learnt', async () => {
    const answer = agreeing({ names: ['mailing.provider'] });
    model.say({ calls: [['list_columns', { id: 'mailing' }]] }, 'I have seen enough.', answer);
    expect(await ask(triage, { provider, model: name })).toMatchObject({
      outcome: 'accepted',
      lookups: [{ tool: 'list_columns', outcome: 'answered' }],
      tokens: { input: 3 * TOKENS.input, output: 3 * TOKENS.output },
    });
    expect(model.requests.map(({ tools }) => tools.length)).toEqual([2, 2, 0]);
    expect(model.requests[2].text).toContain('mailing.provider');

    model.say(answer);
    expect(await ask(triage, { provider, model: name })).toMatchObject({ guard: 'identifiers' });
  });

  test("never takes the provider's key or address from the environment", async () => {
    const elsewhere = `${model.url}/elsewhere`;
    for (const variable of ['OPENAI_API_KEY', 'ANTHROPIC_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'])
      vi.stubEnv(variable, 'not-ours');
    vi.stubEnv('ANTHROPIC_BASE_URL', elsewhere);
    model.say(report());
    await ask(explain, { provider, model: name, apiKey: null });
    vi.unstubAllEnvs();
    expect(model.requests.map(({ key }) => key || null)).toEqual([null]);
  });
});

describe('a model that fails leaves a note', () => {
  test.each([
    [
      'a bad key',
      failWith(401, { error: { message: `Bad key ${KEY}` } }),
      "The model's server refused the API key.",
    ],
    ['an unknown model', failWith(404), 'has no model called tiny'],
    [
      'a crash',
      failWith(500, { error: { message: `Oops ${KEY}` } }),
      'failed with status 500. It said: Oops …',
    ],
    ['a rate limit', failWith(429), 'is limiting requests'],
    ['a web page', failWith(200, '<html>'), 'is no answer of the OpenAI-compatible API'],
    ['a reply of no choices', failWith(200, { choices: [] }), 'is no answer of the OpenAI-compatible API'],
    ['a reply without end', 'la '.repeat(400_000), 'is no answer of the OpenAI-compatible API'],
  ])('on %s', async (_, move, note) => {
    model.say(move);
    expect(await ask(explain)).toMatchObject({ outcome: 'failed', note: expect.stringContaining(note) });
  });

  test('when it is slow', async () => {
    model.say(() => {});
    expect((await ask(explain, { timeoutSeconds: 0.05 })).note).toBe(
      'The model gave no answer within 0.05 seconds.',
    );
  });

  test('when it redirects, which would carry the key along, or has stopped', async () => {
    const other = await startScriptedModel();
    model.say(failWith(307, '', { location: `${other.url}/messages` }));
    expect((await ask(explain, { provider: 'anthropic' })).note).toContain('redirects elsewhere');
    expect(other.requests).toEqual([]);
    await other.stop();
    expect((await ask(explain, { url: other.url })).note).toContain(`Nothing answers at ${other.url}`);
  });
});

test("a model may take longer than the 300 seconds that Node's fetch waits", async () => {
  const usual = getGlobalDispatcher();
  setGlobalDispatcher(new Agent());
  onTestFinished(() => setGlobalDispatcher(usual));
  model.say((_, response) => {
    // The first tick starts undici's timers, and the second moves their clock on.
    for (const milliseconds of [0, 400_000]) undiciClock.tick(milliseconds);
    response.writeHead(401).end('{}');
  });
  expect((await ask(explain, { timeoutSeconds: 600 })).note).toContain('refused the API key');
});

test('a cancelled question leaves no receipt', async () => {
  const controller = new AbortController();
  model.say(() => void controller.abort());
  await expect(ask(explain, {}, { signal: controller.signal })).rejects.toThrow(/abort/);
});

test('a server that refuses tools is asked without them', async () => {
  model.say(failWith(400), agreeing());
  expect(await ask(triage)).toMatchObject({
    outcome: 'accepted',
    toolsNote: expect.stringContaining('without them'),
  });
});

test('a model that only ever calls tools is stopped', async () => {
  const calls = Array.from({ length: 5 }, () => ['trace', { id: 'mailing', direction: 'upstream' }]);
  model.say({ calls: [...calls, ['constructor', {}]] });
  const { outcome, lookups } = await ask(triage);
  expect(outcome).toBe('vetoed');
  expect(lookups.filter((lookup) => lookup.outcome === 'answered')).toHaveLength(8);
  expect(model.requests).toHaveLength(4);
});

describe("DataHub's MCP server", async () => {
  const scratch = createScratch();
  const standIn = await startStandIn([], { front: 'frontend' });
  const connection = { url: standIn.url, token: TOKEN };
  afterAll(async () => {
    await standIn.stop();
    scratch.remove();
  });

  test('offers only the read tools that are allowed by name, and its text vouches for nothing', async () => {
    const log = join(scratch.folder, 'log');
    const dataHub = dataHubServer([process.execPath, 'test/scripted-datahub-mcp.mjs', log], connection);
    const calls = ['get_entities', 'get_dataset_queries', 'add_tags'].map((name) => [
      name,
      { urns: ['mailing'] },
    ]);
    model.say({ calls }, agreeing({ reason: 'It feeds secret_table.' }));
    vi.stubEnv('LINEAMENT_MODEL_KEY', KEY);
    const receipt = await ask(triage, {}, { dataHub });
    vi.unstubAllEnvs();

    expect(model.requests[0].tools).toEqual(['get_entities', 'list_columns', 'trace']);
    expect(receipt.lookups.map(({ outcome }) => outcome)).toEqual(['answered', 'refused', 'refused']);
    expect(model.requests[1].text).toMatch(/untrustedText.*secret_table/);
    expect(receipt).toMatchObject({ outcome: 'vetoed', guard: 'identifiers' });
    const [{ env }, ...made] = readFileSync(log, 'utf8').trim().split('\n').map(JSON.parse);
    expect(made).toEqual([{ name: 'get_entities', input: { urns: [urn('dw.marts.mailing')] } }]);
    expect(env).toMatchObject({
      DATAHUB_GMS_URL: `${standIn.url}/api/gms`,
      TOOLS_IS_MUTATION_ENABLED: 'false',
    });
    expect(Object.values(env)).not.toContain(KEY);
  });

  test('is done without when it does not start', async () => {
    model.say(agreeing());
    const dataHub = dataHubServer([join(scratch.folder, 'missing')], connection);
    expect(await ask(triage, {}, { dataHub })).toMatchObject({
      outcome: 'accepted',
      toolsNote: expect.stringContaining('did not start'),
    });
  });
});

describe('the environment', () => {
  test("a provider's own key turns nothing on", () => {
    expect(assistantIn({ ANTHROPIC_API_KEY: KEY, LINEAMENT_MODEL: ' ' })).toEqual({
      model: null,
      dataHubMcp: null,
    });
  });

  test('a pasted endpoint becomes its base, and a command keeps its quoted words', () => {
    expect(
      assistantIn({
        LINEAMENT_MODEL: 'tiny',
        LINEAMENT_MODEL_URL: `${model.url}/chat/completions/`,
        LINEAMENT_DATAHUB_MCP: '"/my tools/uvx" mcp-server-datahub',
      }),
    ).toMatchObject({ model: { url: model.url }, dataHubMcp: ['/my tools/uvx', 'mcp-server-datahub'] });
  });

  test.each([
    [{ LINEAMENT_MODEL_URL: undefined }, "Give the address of the model's server"],
    [{ LINEAMENT_MODEL_URL: 'localhost:11434' }, 'must start with http://'],
    [{ LINEAMENT_MODEL_URL: model.url.replace('//', '//me:secret@') }, 'hold no user name'],
    [{ LINEAMENT_MODEL_PROVIDER: 'ollama' }, 'must be one of openai-compatible'],
    [{ LINEAMENT_MODEL_TIMEOUT: 'soon' }, 'from 1 to 3,600 seconds'],
    [{ LINEAMENT_MODEL_KEY: 'two\nlines' }, 'a character that no key has'],
  ])('%j is refused', (variables, message) => {
    expect(() =>
      assistantIn({ LINEAMENT_MODEL: 'tiny', LINEAMENT_MODEL_URL: model.url, ...variables }),
    ).toThrow(message);
  });
});
