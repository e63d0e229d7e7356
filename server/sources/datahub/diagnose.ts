import { type ErrorCode, LineamentError } from '@/engine/base/errors';
import { AspectStore } from '@/engine/catalog/aspects/store';
import { buildCatalog } from '@/engine/catalog/build-catalog';
import {
  describeCoverage,
  type LineageCoverage,
  lineageCoverage,
} from '@/engine/catalog/graph/lineage-coverage';
import { takeStoredPolicy } from '@/engine/policy/stored-policy';
import type { Progress } from '../source';
import { type Connection, DataHubClient } from './client';
import { readDataHub } from './datahub-source';
import { WHOLE_SERVER } from './dataset-details';
import { checkTokenJobs, type TokenJob } from './token-jobs';

const STEPS = ['address', 'token', 'privileges', 'lineage'] as const;

export interface Check {
  name: (typeof STEPS)[number] | 'file';
  status: 'ok' | 'warning' | 'failed' | 'not-checked';
  message: string;
}

export interface Diagnosis {
  ok: boolean;
  /** The cause of the failure, for scripts. */
  problem: ErrorCode | null;
  checks: Check[];
  /** Empty unless it is a DataHub that can be scanned. */
  jobs: TokenJob[];
  coverage: LineageCoverage | null;
  webAddress: string | null;
}

interface Options {
  /** Stop early in a large catalog, for a quick answer. */
  sample?: boolean;
  onProgress?: (progress: Progress) => void;
}

const SAMPLE = { pages: 10, milliseconds: 8_000 };

const STEP_AT_FAULT: Partial<Record<ErrorCode, Check['name']>> = {
  'wrong-url': 'address',
  'bad-token': 'token',
  'missing-privilege': 'privileges',
};

/** Tells a wrong URL from a bad token from a missing privilege, then measures column lineage. */
export async function diagnose(
  connection: Connection,
  { sample, onProgress = () => {} }: Options = {},
): Promise<Diagnosis> {
  const passed: Check[] = [];
  const pass = (name: Check['name'], message: string): number => passed.push({ name, status: 'ok', message });
  try {
    const client = await DataHubClient.connect(connection);
    passed.push(addressCheck(client));
    const user = await client.whoAmI();
    pass(
      'token',
      connection.token ? `The token belongs to ${user.username}.` : 'This DataHub asks for no token.',
    );

    const deadline = Date.now() + SAMPLE.milliseconds;
    const store = new AspectStore();
    const unread: string[] = [];
    const isWhole = await readDataHub(
      client,
      {
        store,
        onProgress,
        onMalformed: ({ where, reason }) => where === WHOLE_SERVER && unread.push(reason),
      },
      (pages) => !sample || (pages < SAMPLE.pages && Date.now() < deadline),
    );
    if (unread.length > 0) passed.push({ name: 'privileges', status: 'warning', message: unread.join(' ') });
    else pass('privileges', 'Datasets, jobs, charts, models, owners and labels can be read.');

    takeStoredPolicy(store);
    const coverage = lineageCoverage(buildCatalog(store));
    const checks = [...passed, coverageCheck(coverage, isWhole)];
    const jobs = await checkTokenJobs(client);
    return { ok: true, problem: null, checks, jobs, coverage, webAddress: client.webAddress };
  } catch (error) {
    if (!(error instanceof LineamentError)) throw error;
    const failed = STEP_AT_FAULT[error.code] ?? STEPS[passed.length];
    const checks = STEPS.map((name): Check => {
      if (name === failed) return { name, status: 'failed', message: error.message };
      return (
        passed.find((check) => check.name === name) ?? {
          name,
          status: 'not-checked',
          message: 'Not checked.',
        }
      );
    });
    return { ok: false, problem: error.code, checks, jobs: [], coverage: null, webAddress: null };
  }
}

function addressCheck({ server, base }: DataHubClient): Check {
  return server
    ? {
        name: 'address',
        status: 'ok',
        message: `DataHub ${server.version ?? 'of an unknown version'} answers at ${base}.`,
      }
    : {
        name: 'address',
        status: 'warning',
        message: `A server answers at ${base}, but did not say that it is DataHub.`,
      };
}

export function coverageCheck(coverage: LineageCoverage, isWhole = true): Check {
  const isThin = coverage.withColumnLineage * 2 <= coverage.withUpstream;
  const message = [
    describeCoverage(coverage),
    isWhole ? '' : 'That counts only the first datasets by URN; a scan reads them all.',
    isThin ? 'Labels can be followed only where it exists.' : '',
  ];
  return { name: 'lineage', status: isThin ? 'warning' : 'ok', message: message.filter(Boolean).join(' ') };
}
