import { inspect } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { aspects, storeOf, table, urn } from '@/test/records';
import { shop } from '@/test/shop';
import { startStandIn, TOKEN } from '@/test/stand-in';
import { ROLES } from '@/test/stand-in/privileges';
import { readSources } from '../read-sources';
import { dataHubSource } from './datahub-source';
import { diagnose } from './diagnose';

const retry = { attempts: 3, backoffMs: 1, timeoutMs: 20_000 };

async function standInFor(records = shop(), options = {}) {
  const standIn = await startStandIn(records, { mostPerPage: 2, ...options });
  onTestFinished(standIn.stop);
  return standIn;
}

const read = (url, overrides = {}, onProgress = undefined) =>
  readSources([dataHubSource({ url, token: TOKEN, retry, ...overrides })], onProgress);
const contentsOf = (store) => Object.fromEntries(store.entities);
const isLaterPage = (request) => request.url.includes('scrollId');

/** Answers the first `times` later pages with `fail`. */
function failLaterPages(standIn, fail, times = Infinity) {
  let left = times;
  standIn.intercept = (request, response) => {
    if (!isLaterPage(request) || left-- <= 0) return false;
    fail(response, request);
    return true;
  };
}

describe('a read', () => {
  test.each([
    ['gms', ''],
    ['gms', '/api/graphql'],
    ['frontend', '/'],
    ['frontend', '/dataset/urn:li:dataset:x/Schema?tab=1'],
    ['cloud', ''],
    ['cloud', '/gms'],
  ])('through %s at "%s" holds what the export holds', async (front, path) => {
    const { url } = await standInFor(shop(), { front });
    expect(contentsOf((await read(url + path)).store)).toEqual(contentsOf(storeOf(shop())));
  });

  test('of DataHub 1.7 holds its metrics', async () => {
    const records = aspects('urn:li:metric:(urn:li:dataPlatform:dbt,finance,revenue)', {
      metricUpstreams: { datasetUpstreams: [{ destinationUrn: urn('orders') }] },
    });
    const { url } = await standInFor(records, { version: 'v1.7.0' });
    expect(contentsOf((await read(url)).store)).toEqual(contentsOf(storeOf(records)));
  });

  test('keeps an entity that has no aspect of interest, and a training run that a model names', async () => {
    const run = 'urn:li:dataProcessInstance:run';
    const records = [
      aspects(urn('bare'), { browsePaths: { paths: [] } }),
      aspects('urn:li:mlModel:(urn:li:dataPlatform:mlflow,m,PROD)', {
        mlModelProperties: { trainingJobs: [run] },
      }),
      aspects(run, { dataProcessInstanceInput: { inputs: [urn('bare')] } }),
    ].flat();
    const { url } = await standInFor(records);
    expect(contentsOf((await read(url)).store)).toEqual(contentsOf(storeOf(records)));
  });

  test('of 5,000 datasets takes a few requests, with progress that only rises', async () => {
    const standIn = await standInFor(Array.from({ length: 5000 }, (_, at) => table(`t${at}`, 'id')).flat(), {
      mostPerPage: 10_000,
    });
    const fractions = [];
    const { store } = await read(standIn.url, {}, ({ fraction }) => fractions.push(fraction));
    expect([store.entities.size, standIn.requests.length]).toEqual([5000, 24]);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  });

  test('of 5,000 datasets that each have a contract and a busy history stays within 50 requests', async () => {
    const records = Array.from({ length: 5000 }, (_, at) => [
      table(`t${at}`),
      aspects(`urn:li:assertion:${at}`, { assertionInfo: {} }),
      aspects(`urn:li:dataContract:${at}`, { dataContractProperties: { entity: urn(`t${at}`) } }),
    ]);
    const standIn = await standInFor(records.flat(2), { mostPerPage: 10_000 });
    for (const columns of ['a', 'a, b', 'b'])
      standIn.ingest(Array.from({ length: 5000 }, (_, at) => table(`t${at}`, columns)).flat());
    const { store } = await readSources([
      dataHubSource({ url: standIn.url, token: TOKEN, retry }, { withHistory: true }),
    ]);
    expect([store.entities.size, standIn.requests.length]).toEqual([15_000, 50]);
  });

  test.each([
    ['a 503', (response) => response.writeHead(503).end()],
    ['a cut connection', (response) => response.destroy()],
    [
      'half a reply',
      (response) =>
        response.writeHead(200, { 'content-length': 999 }).write('{"entities":[', () => response.destroy()),
    ],
  ])('recovers from %s', async (_, fail) => {
    const standIn = await standInFor();
    failLaterPages(standIn, fail, 2);
    expect(contentsOf((await read(standIn.url)).store)).toEqual(contentsOf(storeOf(shop())));
  });

  test('waits as long as Retry-After asks', async () => {
    const standIn = await standInFor();
    const times = [];
    standIn.intercept = (request, response) => {
      if (!isLaterPage(request) || times.push(Date.now()) > 1) return false;
      response.writeHead(429, { 'retry-after': '1' }).end('{"error":"Rate limit exceeded"}');
      return true;
    };
    await read(standIn.url);
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(990);
  });

  test.each([
    ['keeps failing', (response) => response.writeHead(500).end(), 'HTTP 500 (tried 3 times)'],
    [
      'asks for an hour',
      (response) => response.writeHead(429, { 'retry-after': '3600' }).end(),
      'asks to wait 3600 seconds',
    ],
    ['sends a login page', (response) => response.end('<html>Sign in</html>'), 'not a page of entities'],
    ['drops the token', (response) => response.writeHead(401).end(), 'refused the token'],
    ['never ends', (response) => response.end('{"entities":[],"scrollId":"again"}'), 'the same page twice'],
  ])('fails whole when DataHub %s half way', async (_, fail, message) => {
    const standIn = await standInFor();
    failLaterPages(standIn, fail);
    await expect(read(standIn.url)).rejects.toThrow(message);
  });

  test('asks for half as much after a page that takes too long, and keeps its place', async () => {
    const standIn = await standInFor();
    failLaterPages(standIn, (response) => response.writeHead(504).end(), 2);
    expect(contentsOf((await read(standIn.url)).store)).toEqual(contentsOf(storeOf(shop())));
    const pages = standIn.requests.slice(2, 6).map((path) => new URL(path, standIn.url).searchParams);
    expect(pages.map((query) => query.get('count'))).toEqual(['500', '250', '125', '125']);
    expect(new Set(pages.slice(0, 3).map((query) => query.get('scrollId'))).size).toBe(1);
  });

  test('times out on a server that hangs', async () => {
    const standIn = await standInFor();
    standIn.intercept = () => true;
    await expect(read(standIn.url, { retry: { ...retry, timeoutMs: 50 } })).rejects.toThrow(
      'no answer within 0.05 seconds',
    );
  });
});

describe('the last change of a dataset', () => {
  const day = (number) => Date.UTC(2026, 0, number);
  const operation = (name, operationType, changed, reported) =>
    aspects(urn(name), {
      operation: { operationType, lastUpdatedTimestamp: changed, timestampMillis: day(reported) },
    });

  test.each([
    ['an older change that was reported later', operation('orders', 'INSERT', day(1), 9)],
    ['a later change of the schema', operation('orders', 'ALTER', day(8), 8)],
  ])('is not hidden by %s', async (_, other) => {
    const records = [operation('orders', 'UPDATE', day(5), 6), other].flat();
    const { store } = await read((await standInFor(records)).url);
    expect(store.get(urn('orders')).operation.lastUpdatedTimestamp).toBe(day(5));
    expect(contentsOf(store)).toEqual(contentsOf(storeOf(records)));
  });

  test('is unknown where DataHub fails to give it, and the other datasets are read', async () => {
    const records = [operation('a', 'INSERT', undefined, 1), operation('b', 'INSERT', day(1), 1)].flat();
    const { store, malformed } = await read((await standInFor(records)).url);
    expect(store.unreadable).toEqual(new Map([[urn('a'), new Set(['operation'])]]));
    expect(malformed.examples).toMatchObject([{ where: urn('a') }]);
    expect(store.get(urn('b')).operation.lastUpdatedTimestamp).toBe(day(1));
  });
});

describe('the token', () => {
  test('is cut from a reply that echoes it', async () => {
    const standIn = await standInFor();
    failLaterPages(standIn, (response, { headers }) =>
      response.writeHead(500).end(JSON.stringify({ error: `Bad ${headers.authorization}` })),
    );
    const error = await read(standIn.url).catch((failure) => failure);
    expect(error.message).toContain('Bad Bearer [token]');
    expect(inspect(error)).not.toContain(TOKEN);
  });

  test('is not quoted when it is malformed', async () => {
    const { url } = await standInFor();
    const error = await read(url, { token: 'secret\nvalue' }).catch((failure) => failure);
    expect([error.code, inspect(error).includes('secret')]).toEqual(['bad-token', false]);
  });

  test('does not follow a redirect', async () => {
    const [standIn, elsewhere] = [await standInFor(), await standInFor()];
    standIn.intercept = (_, response) =>
      response.writeHead(302, { location: `${elsewhere.url}/login` }).end();
    await expect(read(standIn.url)).rejects.toThrow('it redirects to');
    expect(elsewhere.requests).toEqual([]);
  });
});

describe('a diagnosis', () => {
  const verdictOf = async (url, token = TOKEN) => {
    const { problem, checks } = await diagnose({ url, token, retry });
    return [problem, ...checks.map(({ status }) => status)].join(' ');
  };

  test('of a good connection reports the version, the user and column lineage', async () => {
    const { url } = await standInFor(shop(), { front: 'frontend', version: 'v1.7.0' });
    const { ok, checks, webAddress } = await diagnose({ url, token: TOKEN });
    expect([ok, webAddress]).toEqual([true, url]);
    expect(checks.map(({ message }) => message)).toEqual([
      `DataHub v1.7.0 answers at ${url}/api/gms.`,
      'The token belongs to reader.',
      expect.stringContaining('can be read'),
      'Column lineage covers 3 of 3 datasets with an upstream (100%).',
    ]);
  });

  test('of a large catalog may stop early, and says so', async () => {
    const { url } = await standInFor(Array.from({ length: 50 }, (_, at) => table(`t${at}`, 'id')).flat());
    const { coverage, checks } = await diagnose({ url, token: TOKEN }, { sample: true });
    expect([coverage.datasets, checks.at(-1).message]).toEqual([
      20,
      expect.stringContaining('only the first datasets'),
    ]);
  });

  test('tells a wrong URL, a bad token and a missing privilege apart', async () => {
    const [standIn, website, stopped] = [await standInFor(), await standInFor(), await startStandIn([])];
    website.intercept = (_, response) => response.end('<html>Welcome</html>');
    await stopped.stop();
    expect(await verdictOf('datahub:8080')).toBe('wrong-url failed not-checked not-checked not-checked');
    expect(await verdictOf(stopped.url)).toBe('unreachable failed not-checked not-checked not-checked');
    expect(await verdictOf(website.url)).toBe('wrong-url failed not-checked not-checked not-checked');
    expect(await verdictOf(standIn.url, 'wrong')).toBe('bad-token ok failed not-checked not-checked');
    standIn.unreadableUrn = urn('dw.raw.customers');
    expect(await verdictOf(standIn.url)).toBe('missing-privilege ok ok failed not-checked');
    standIn.deniesGraphql = true;
    expect(await verdictOf(standIn.url)).toMatch(/^missing-privilege/);
  });

  test("sends the user of a quickstart's frontend to GMS, which needs no token", async () => {
    const frontend = await standInFor(shop(), { front: 'quickstart-frontend' });
    for (const token of [TOKEN, null]) {
      const { problem, checks } = await diagnose({ url: frontend.url, token, retry });
      expect([problem, checks[0].message]).toEqual(['wrong-url', expect.stringContaining('port 8080')]);
    }
    const gms = await standInFor(shop(), { front: 'quickstart-gms' });
    expect((await diagnose({ url: gms.url, retry })).ok).toBe(true);
  });

  test('recommends read privileges that are enough', async () => {
    const standIn = await standInFor();
    standIn.role = () => ['GET_ENTITY_PRIVILEGE', 'SEARCH_PRIVILEGE'];
    const { checks } = await diagnose({ url: standIn.url, token: TOKEN, retry });
    expect(checks[2]).toMatchObject({
      status: 'failed',
      message: expect.stringContaining('View Entity Page'),
    });
    standIn.role = () => ['VIEW_ENTITY_PAGE'];
    expect((await diagnose({ url: standIn.url, token: TOKEN, retry })).ok).toBe(true);
  });

  const troubledJobs = async ({ url }) => {
    const { ok, jobs } = await diagnose({ url, token: TOKEN, retry });
    expect(ok).toBe(true);
    return jobs
      .filter(({ status }) => status !== 'ok')
      .map(({ name, status, reason }) => `${status} ${name}: ${reason}`);
  };

  test('names each job that the token cannot do', async () => {
    const standIn = await standInFor();
    standIn.role = ROLES.Editor;
    standIn.denied.add('VIEW_DATASET_USAGE');
    expect(await troubledJobs(standIn)).toEqual([
      'warning Read usage: Needs View Dataset Usage on datasets.',
      'warning Follow changes live: Needs Get Metadata Change Log Events.',
      'warning Label and assign ML models: Needs Edit Owners on ML models.',
      'warning Raise incidents: Needs Edit Entity on incidents.',
      'warning Write contracts: Needs Edit Entity on assertions and Edit Entity on data contracts.',
    ]);
  });

  test.each(['gms', 'quickstart-gms'])('finds nothing missing for an admin on %s', async (front) => {
    const standIn = await standInFor(shop(), { front });
    standIn.feed.isGranted = true;
    expect(await troubledJobs(standIn)).toEqual([]);
  });

  test('does not take a job for possible when DataHub will not list the privileges', async () => {
    const standIn = await standInFor();
    standIn.sabotage = ({ name }) => (name === 'on0' ? 'graphql-500' : null);
    const { ok, jobs } = await diagnose({ url: standIn.url, token: TOKEN, retry });
    expect([ok, jobs.filter(({ status }) => status === 'ok')]).toEqual([true, []]);
    expect(jobs[0].status).toBe('not-checked');
  });

  test('does not blame the token for a site that refuses everybody', async () => {
    const website = await standInFor();
    website.intercept = (_, response) => response.writeHead(401).end();
    const { checks } = await diagnose({ url: website.url, token: TOKEN, retry });
    expect(checks[0]).toMatchObject({ name: 'address', status: 'warning' });
  });
});
