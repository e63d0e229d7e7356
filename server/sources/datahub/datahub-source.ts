import { isRecord } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { formatNumber } from '@/engine/base/prose';
import { keyAspectOf } from '@/engine/catalog/aspects/key-aspect';
import { MalformedRecord } from '@/engine/catalog/aspects/malformed-record';
import { applyRecord } from '@/engine/catalog/aspects/records';
import { ASPECT_NAMES, type AspectName } from '@/engine/catalog/aspects/schemas';
import { entityTypeOf } from '@/engine/catalog/aspects/urn';
import { everyUrnOf } from '@/engine/catalog/damage';
import { POLICY_URN } from '@/engine/policy/stored-policy';
import type { ReadContext, Source } from '../source';
import { type Connection, DataHubClient } from './client';
import { DETAIL_ASPECTS, readDetails, WHOLE_SERVER } from './dataset-details';
import { readSchemaVersions } from './schema-versions';

export interface Scroll {
  label: string;
  entities: readonly string[];
  aspects: readonly string[];
  pageSize: number;
  /** Its part of the progress bar. */
  share: number;
  isOptional?: boolean;
  withStamps?: boolean;
}

const RUNS_PER_REQUEST = 500;
const DETAILS_SHARE = 0.1;

/** The types that a scan can do without if the token's policy leaves them out, each with what is then unknown. */
const DISPENSABLE = new Map<string, AspectName>([
  ['dataProduct', 'dataProductProperties'],
  ['metric', 'metricUpstreams'],
  ['semanticModel', 'semanticModelInfo'],
]);

// DataHub ignores aspect names that are foreign to a type, so one list serves most scrolls.
export const SCROLLS: readonly Scroll[] = [
  {
    label: 'datasets',
    entities: ['dataset'],
    aspects: ASPECT_NAMES.filter((name) => !DETAIL_ASPECTS.includes(name)),
    pageSize: 500,
    share: 0.43,
    withStamps: true,
  },
  {
    label: 'assertions and contracts',
    entities: ['assertion', 'dataContract'],
    aspects: ['status', 'assertionInfo', 'assertionRunEvent', 'dataContractProperties', 'dataContractStatus'],
    pageSize: 500,
    share: 0.02,
  },
  {
    label: 'jobs, charts and models',
    entities: [
      ...['dataFlow', 'dataJob', 'chart', 'dashboard'],
      ...['mlFeature', 'mlPrimaryKey', 'mlFeatureTable', 'mlModel', 'mlModelGroup', 'mlModelDeployment'],
    ],
    aspects: ASPECT_NAMES,
    pageSize: 500,
    share: 0.19,
  },
  // Apart, since DataHub refuses the whole request for a type that it lacks, and these came in 1.7.
  {
    label: 'metrics',
    entities: ['metric', 'semanticModel'],
    aspects: ASPECT_NAMES,
    pageSize: 500,
    share: 0.01,
    isOptional: true,
  },
  {
    label: 'owners, labels and containers',
    entities: [
      'corpuser',
      'corpGroup',
      'tag',
      'glossaryTerm',
      'glossaryNode',
      'domain',
      'dataProduct',
      'container',
      'structuredProperty',
    ],
    aspects: ASPECT_NAMES,
    pageSize: 2000,
    share: 0.05,
  },
  {
    label: 'queries',
    entities: ['query'],
    aspects: ['status', 'queryProperties', 'querySubjects', 'dataPlatformInstance'],
    pageSize: 2000,
    share: 0.1,
  },
  {
    label: 'column labels',
    entities: ['schemaField'],
    aspects: ['status', 'globalTags', 'glossaryTerms', 'documentation', 'structuredProperties'],
    pageSize: 5000,
    share: 0.1,
  },
];

export interface HistoryOptions {
  /** Earlier schemas are read too, for a scan that has no baseline. */
  withHistory?: boolean;
}

export function dataHubSource(connection: Connection, { withHistory }: HistoryOptions = {}): Source {
  return {
    name: connection.url,
    async read(context) {
      context.onProgress({ label: 'Connecting to DataHub', fraction: 0 });
      const client = await DataHubClient.connect(connection);
      await readDataHub(client, context);
      if (withHistory) await readSchemaVersions(client, context);
    },
  };
}

/** Reads each scroll to its end, or while `goesOn` holds for its count of pages. Returns whether that was everything. */
export async function readDataHub(
  client: DataHubClient,
  context: ReadContext,
  goesOn: (pages: number) => boolean = () => true,
): Promise<boolean> {
  let isWhole = true;
  let finished = 0;
  for (const scroll of SCROLLS) {
    const report = (done: number, total: number): void =>
      context.onProgress({
        label: `Reading ${scroll.label} (${formatNumber(done)} of ${formatNumber(total)})`,
        fraction: finished + (total === 0 ? 0 : (scroll.share * done) / total),
      });
    if (!(await readPermitted(client, scroll, context, report, goesOn))) isWhole = false;
    finished += scroll.share;
  }
  const datasets = [...context.store.entities.keys()].filter((urn) => entityTypeOf(urn) === 'dataset');
  // A sample is only to show what can be read.
  await readDetails(client, isWhole ? datasets : datasets.slice(0, 1), context, {
    canGoWithout: true,
    report: (done) =>
      context.onProgress({
        label: `Reading changes, usage and profiles (${formatNumber(done)} of ${formatNumber(datasets.length)})`,
        fraction: finished + (DETAILS_SHARE * done) / datasets.length,
      }),
  });
  await readTrainingRuns(client, [...trainingRunsIn(context.store)], context);
  // By URN too, since the scroll lists a new entity only once it is indexed.
  applyEntities(await client.batchGet('dataset', [POLICY_URN], ['status', 'datasetProperties']), context);
  return isWhole;
}

/** DataHub refuses a whole scroll for one type, so a refused one is asked again for only what a scan needs. */
async function readPermitted(
  ...[client, scroll, context, ...rest]: Parameters<typeof readScroll>
): Promise<boolean> {
  try {
    return await readScroll(client, scroll, context, ...rest);
  } catch (error) {
    const lost = [...DISPENSABLE].filter(([type]) => scroll.entities.includes(type));
    if (!(error instanceof LineamentError) || error.code !== 'missing-privilege' || lost.length === 0)
      throw error;
    const entities = scroll.entities.filter((type) => !DISPENSABLE.has(type));
    const isWhole =
      entities.length === 0 || (await readScroll(client, { ...scroll, entities }, context, ...rest));
    for (const [type, aspect] of lost) {
      context.store.markUnreadable(everyUrnOf(type), aspect);
      context.onMalformed({
        where: WHOLE_SERVER,
        reason: `The token may not read entities of the type ${type}. Give its user View Entity Page on them.`,
      });
    }
    return isWhole;
  }
}

async function readScroll(
  client: DataHubClient,
  { entities, aspects, pageSize, isOptional, withStamps }: Scroll,
  context: ReadContext,
  report: (done: number, total: number) => void,
  goesOn: (pages: number) => boolean,
): Promise<boolean> {
  // An entity with none of the requested aspects is dropped from its page; every entity has its key.
  const request = { entities, aspects: [...entities.map(keyAspectOf), ...aspects], isOptional, withStamps };
  const ask = client.pager(pageSize);
  const cursors = new Set<string>();
  let scrollId: string | undefined;
  let done = 0;
  while (cursors.size === 0 || goesOn(cursors.size)) {
    const page = await ask((count) => client.scroll({ ...request, count, scrollId }));
    applyEntities(page.entities, context);
    done += page.entities.length;
    report(done, Math.max(done, page.totalCount ?? 0));
    // A short or empty page is not the end. Only a missing cursor is.
    if (!page.scrollId) return true;
    if (cursors.has(page.scrollId)) {
      throw new LineamentError(
        'unreachable',
        'DataHub sent the same page twice, so the read would never end.',
      );
    }
    scrollId = page.scrollId;
    cursors.add(scrollId);
  }
  return false;
}

/** A catalog can hold millions of runs, so only those that trained a model are fetched. */
export function trainingRunsIn(store: ReadContext['store']): Set<string> {
  const jobs = [...store.entities.values()].flatMap(
    (aspects) => aspects.mlModelProperties?.trainingJobs ?? [],
  );
  return new Set(jobs.filter((urn) => urn.startsWith('urn:li:dataProcessInstance:')));
}

export async function readTrainingRuns(
  client: DataHubClient,
  runs: readonly string[],
  context: ReadContext,
): Promise<void> {
  for (let start = 0; start < runs.length; start += RUNS_PER_REQUEST) {
    const urns = runs.slice(start, start + RUNS_PER_REQUEST);
    applyEntities(await client.batchGet('dataProcessInstance', urns, ['dataProcessInstanceInput']), context);
  }
}

export function applyEntities(entities: unknown[], { store, onMalformed }: ReadContext): void {
  for (const entity of entities) {
    try {
      applyRecord(store, entity);
    } catch (error) {
      if (!(error instanceof MalformedRecord)) throw error;
      onMalformed({ where: isRecord(entity) ? String(entity.urn) : WHOLE_SERVER, reason: error.message });
    }
  }
}
