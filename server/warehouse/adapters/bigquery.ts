import { createPrivateKey, randomUUID } from 'node:crypto';
import type * as Sdk from '@google-cloud/bigquery';
import { LineamentError, messageOf } from '@/engine/base/errors';
import { BIGQUERY } from '@/engine/sql/dialects/bigquery';
import {
  type Adapter,
  type Cause,
  type Connection,
  failure,
  networkFailure,
  parseUrl,
  settingsOf,
} from './adapter';
import { resultOrCancel } from './cancel';
import { type FormValues, writeUrl } from './form';
import { loadDriver } from './load-driver';

/** By an error's reason and the start of its message: https://cloud.google.com/bigquery/docs/error-messages */
const CAUSES: [RegExp, Cause][] = [
  [/^notFound: Not found: (Table|Dataset)/i, 'table'],
  [/^notFound: Not found: Project/i, 'database'],
  // BigQuery will not say whether a table that may not be read exists.
  [/^accessDenied: .*perhaps it does not exist/, 'table'],
  [/^accessDenied: /, 'privilege'],
  [/^invalidQuery: (Unrecognized name|No matching signature)/, 'column'],
  [/^bytesBilledLimitExceeded: /, 'cost'],
];
const LABELS = { application: 'lineament' };

export const bigquery: Adapter = {
  dialect: BIGQUERY,
  example: 'bigquery://project',
  form: {
    note: 'BigQuery has no read-only session. Give the account only the roles BigQuery Job User and BigQuery Data Viewer.',
    fields: [
      { name: 'host', label: 'Project ID', hint: 'The project that runs the queries, and pays for them.' },
      { name: 'location', label: 'Location', placeholder: 'EU', isOptional: true },
    ],
    signIns: [
      {
        name: 'service-account',
        label: 'Service account',
        fields: [
          {
            name: 'key',
            label: 'Key',
            hint: "The whole of the key's JSON file.",
            isSecret: true,
            isLong: true,
          },
        ],
      },
      {
        name: 'default',
        label: 'Application default credentials',
        hint: 'Those of the machine that runs this console.',
        fields: [],
      },
    ],
  },
  addressOf: (values) => writeUrl('bigquery', values),
  parse(address) {
    const url = parseUrl(address, 'bigquery:');
    if (!url?.hostname) return null;
    const settings = settingsOf(url, 'BigQuery', ['location', 'key']);
    return {
      label: `BigQuery project ${url.hostname}`,
      billsByBytes: true,
      connect: () => open(url.hostname, settings),
    };
  },
};

/** Only these two fields are passed on: other kinds of credentials name files to read and programs to run. */
function serviceAccountOf(key: string): { client_email: string; private_key: string } {
  try {
    const { client_email, private_key } = JSON.parse(key);
    createPrivateKey(private_key);
    return { client_email: client_email.trim(), private_key };
  } catch {
    throw new LineamentError(
      'bad-input',
      "That is not a service account's key. Give the whole of its JSON file.",
    );
  }
}

interface Fault {
  /** An HTTP status, or a socket's code. */
  code?: number | string;
  status?: number;
  errors?: { reason?: string; message?: string }[];
}

function explain(error: unknown): LineamentError {
  const { code, errors } = error as Fault;
  const { reason, message } = errors?.[0] ?? {};
  if (code === 401) return failure('login', 'HTTP 401');
  if (!reason) return networkFailure(typeof code === 'number' ? `HTTP ${code}` : code);
  return failure(CAUSES.find(([pattern]) => pattern.test(`${reason}: ${message}`))?.[1] ?? 'other', reason);
}

function explainLogin(error: unknown): LineamentError {
  const { code, status } = error as Fault;
  if (/default credentials|GOOGLE_APPLICATION_CREDENTIALS/.test(messageOf(error)))
    return new LineamentError(
      'bad-input',
      'No application default credentials could be read. Run `gcloud auth application-default login`, or name a key in GOOGLE_APPLICATION_CREDENTIALS.',
    );
  const isRefused = status === undefined ? !/^E[A-Z_]+$|CERT|VERIFY/.test(String(code)) : status < 500;
  return isRefused ? failure('login') : networkFailure(code);
}

async function open(projectId: string, { location, key }: FormValues): Promise<Connection> {
  // Otherwise, finding no credentials, the client probes the metadata address on any machine, and not only Google's.
  process.env.METADATA_SERVER_DETECTION ??= 'bios-only';
  const sdk = loadDriver<typeof Sdk>('@google-cloud/bigquery', 'BigQuery');
  const credentials = key ? serviceAccountOf(key) : undefined;
  const client = new sdk.BigQuery({
    projectId,
    location,
    credentials,
    maxRetries: 2,
    userAgent: 'Lineament',
  });

  const dryRun = async (query: string): Promise<number | null> => {
    // The cache may have lost a result by the time that the query runs.
    const [job] = await client.createQueryJob({ query, dryRun: true, useQueryCache: false });
    const bytes = job.metadata.statistics?.query?.totalBytesProcessed;
    return bytes === undefined ? null : Number(bytes);
  };

  // Outside the US and the EU, a job is found only with its region. BigQuery takes that from the query's tables.
  const findJob = async (jobId: string, query: string): Promise<Sdk.Job> => {
    const region = location ?? (await client.createQueryJob({ query, dryRun: true }))[0].location;
    return client.job(jobId, { location: region });
  };

  await client.authClient.getAccessToken().catch((error) => Promise.reject(explainLogin(error)));
  await dryRun('SELECT 1').catch((error: Fault) => {
    if (!error.errors?.[0]?.reason || ![400, 403, 404].includes(Number(error.code))) throw explain(error);
    throw new LineamentError(
      'bad-input',
      'BigQuery has no such project or location, or this account may not run queries there.',
    );
  });

  return {
    estimate: (sql) => dryRun(sql).catch((error) => Promise.reject(explain(error))),
    async run(query, { signal, timeoutMs, maxBytes }) {
      // The client sends a request again if its answer is lost. BigQuery refuses a second job with the same id,
      // so the query is billed once.
      const jobId = `lineament_${randomUUID()}`;
      const limits = {
        jobTimeoutMs: Math.ceil(timeoutMs),
        maximumBytesBilled: String(Math.max(1, maxBytes)),
      };
      try {
        const [job] = await client
          .createQueryJob({ query, jobId, labels: LABELS, ...limits })
          .catch(async (error: Fault) =>
            error.code === 409 ? [await findJob(jobId, query)] : Promise.reject(error),
          );
        // It waits for the job, and fetches every page.
        const [rows] = await resultOrCancel(job.getQueryResults(), signal, () => job.cancel());
        return rows.map((row) => Object.values(row));
      } catch (error) {
        throw explain(error);
      }
    },
    async close() {},
  };
}
