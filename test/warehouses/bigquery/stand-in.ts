// bqemulator runs the SQL, but it takes any login, prices every query at 0 bytes, and finishes each job before it
// answers. This stands in front of it with the rest, as BigQuery's REST reference describes it.
import { verify } from 'node:crypto';
import { join } from 'node:path';
import { freePort } from '@/scripts/free-port';
import { pythonEnvironment } from '@/scripts/python-environment';
import { startServer } from '@/scripts/warehouses/server-process';
import { listen } from '../listen';

export const PROJECT = 'clinic';
export const SUBJECT_TOKEN = 'a-token-from-ci';
const ACCESS_TOKEN = 'an-access-token';

export const installBigQueryEmulator = () =>
  pythonEnvironment('bqemulator', join(import.meta.dirname, 'requirements.txt'));

const refusal = (code, reason, message) => [
  code,
  { error: { code, message, errors: [{ reason, message }] } },
];

/** Issues a token for an assertion that the certificate's key signed, or in exchange for `SUBJECT_TOKEN`. */
export function startTokenServer(certificate) {
  return listen((_, body) => {
    const form = new URLSearchParams(String(body));
    const [header, claims, signature = ''] = (form.get('assertion') ?? '').split('.');
    const isSigned = verify(
      'sha256',
      Buffer.from(`${header}.${claims}`),
      certificate.cert,
      Buffer.from(signature, 'base64url'),
    );
    return isSigned || form.get('subject_token') === SUBJECT_TOKEN
      ? [200, { access_token: ACCESS_TOKEN, token_type: 'Bearer', expires_in: 3600 }]
      : [400, { error: 'invalid_grant', error_description: 'Invalid JWT Signature.' }];
  }, certificate);
}

export async function startBigQuery(folder) {
  const port = await freePort();
  const python = join(await installBigQueryEmulator(), 'python');
  const emulator = startServer(folder, [python, join(import.meta.dirname, 'serve.py'), String(port)]);
  const forward = async (method, path, body?) => {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body, headers });
    // The emulator leaves this one in DuckDB's words.
    const text = (await response.text()).replaceAll(
      'Query execution failed: Binder Error: Referenced column',
      'Unrecognized name:',
    );
    return [response.status, JSON.parse(text)];
  };
  await emulator.until(async () => (await forward('GET', '/healthz'))[0] === 200);

  const state = {
    /** What every query reads. Undefined where BigQuery withholds it. */
    bytes: 12_000_000,
    /** The configuration of each job that was run, and so billed, by its id. */
    jobs: new Map(),
    /** Jobs on the view `slow`, which run until they are cancelled. */
    running: new Set(),
    /** The answer to the next job is lost on its way back. */
    losesAnswer: false,
    /** The region in which results were last asked for. */
    region: null,
    pageRows: 500,
  };

  async function insertJob(path, body) {
    const { configuration, jobReference } = JSON.parse(body);
    const isSlow = configuration.query.query.includes('`slow`');
    const job = (status) => [
      200,
      { jobReference: { ...jobReference, location: 'US' }, configuration, status },
    ];
    // The emulator would run this. Any column may be a FLOAT64, as far as a query's writer knows.
    if (/PARTITION BY (?!CAST\()/.test(configuration.query.query))
      return refusal(400, 'invalidQuery', 'Partitioning by expressions of type FLOAT64 is not allowed');
    if (configuration.dryRun) {
      const [status, answer] = isSlow ? job({ state: 'DONE' }) : await forward('POST', path, body);
      const statistics = { query: { totalBytesProcessed: state.bytes?.toString() } };
      return [status, { ...answer, jobReference: { ...jobReference, location: 'US' }, statistics }];
    }
    if (state.jobs.has(jobReference.jobId)) return refusal(409, 'duplicate', 'Already Exists: Job');
    if (state.bytes > Number(configuration.query.maximumBytesBilled)) {
      const errorResult = {
        reason: 'bytesBilledLimitExceeded',
        message: 'Query exceeded limit for bytes billed.',
      };
      return job({ state: 'DONE', errorResult, errors: [errorResult] });
    }
    state.jobs.set(jobReference.jobId, configuration);
    if (isSlow) state.running.add(jobReference.jobId);
    const answer = isSlow ? job({ state: 'RUNNING' }) : await forward('POST', path, body);
    if (!state.losesAnswer) return answer;
    state.losesAnswer = false;
    return null;
  }

  const asked = new Set();
  const front = await listen(async ({ method, url, headers }, body) => {
    const [, project, kind, jobId, action] = /projects\/([^/]+)\/(\w+)\/?([^/?]*)\/?(\w*)/.exec(url);
    if (headers.authorization !== `Bearer ${ACCESS_TOKEN}`)
      return refusal(401, 'authError', 'Invalid Credentials');
    if (project !== PROJECT) return refusal(404, 'notFound', `Not found: Project ${project}`);
    if (kind === 'jobs' && !jobId) return insertJob(url, String(body));
    if (state.running.has(jobId)) {
      if (action === 'cancel') state.running.delete(jobId);
      // BigQuery holds this request for up to ten seconds.
      else await new Promise((resolve) => setTimeout(resolve, 200));
      return [200, { jobComplete: false }];
    }
    if (kind !== 'queries') return forward(method, url);
    state.region = new URL(url, 'http://127.0.0.1').searchParams.get('location');
    // No job is done at the first asking.
    if (!asked.has(jobId) && asked.add(jobId)) return [200, { jobComplete: false }];
    return forward(method, `${url}&maxResults=${state.pageRows}`);
  });

  return {
    state,
    /** For BIGQUERY_EMULATOR_HOST, which the client reads. */
    url: `http://127.0.0.1:${front.port}/bigquery/v2`,
    async run(query) {
      const body = JSON.stringify({ query, useLegacySql: false });
      const [, { error, errors, rows = [] }] = await forward(
        'POST',
        `/bigquery/v2/projects/${PROJECT}/queries`,
        body,
      );
      if (error ?? errors) throw new Error((error ?? errors[0]).message);
      return rows.map(({ f }) => f.map(({ v }) => v));
    },
    async stop() {
      front.stop();
      await emulator.stop();
    },
  };
}
