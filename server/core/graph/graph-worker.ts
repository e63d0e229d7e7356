import { parentPort, workerData } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { prefillInventory } from '@/engine/change/inventory';
import { registerCsv } from '@/engine/reports/register-csv';
import { assetDetail } from '@/engine/reports/views/asset-detail';
import { changeView } from '@/engine/reports/views/change-view';
import { type LineageRequest, lineageView } from '@/engine/reports/views/lineage-view';
import { proofView } from '@/engine/reports/views/proof-view';
import { type RegisterFilter, registerPage, registerRows } from '@/engine/reports/views/register-view';
import { searchCatalog } from '@/engine/reports/views/search';
import { contextHolding } from '@/engine/reports/views/view-context';
import { describeTable } from '@/engine/risk/warehouse/describe-table';
import { policyEffect } from '@/engine/scan/policy-effect';
import { assistantQueries } from './assistant-queries';
import { contractQueries } from './contract-queries';
import { fixQueries } from './fix-queries';
import { planLabelsInProject } from './label-queries';
import {
  entitiesIn,
  type LoadedSnapshot,
  loadSnapshotParts,
  namesIn,
  peopleIn,
  type SnapshotParts,
} from './loaded-snapshot';
import { modelQueries } from './model-queries';
import { packError } from './thread-errors';

export interface GraphSettings {
  home: string;
}

export interface GraphHost {
  readSnapshot(snapshotId: string): Promise<SnapshotParts>;
}

const MAX_LOADED = 3;
const { home }: GraphSettings = workerData;
/** Least recently used first. */
const loaded = new Map<string, Promise<LoadedSnapshot>>();

function contextOf(snapshotId: string): Promise<LoadedSnapshot> {
  const context = loaded.get(snapshotId) ?? load(snapshotId);
  loaded.delete(snapshotId);
  loaded.set(snapshotId, context);
  for (const stale of [...loaded.keys()].slice(0, -MAX_LOADED)) loaded.delete(stale);
  return context;
}

async function load(snapshotId: string): Promise<LoadedSnapshot> {
  try {
    return await loadSnapshotParts(await host.readSnapshot(snapshotId), home);
  } catch (error) {
    loaded.delete(snapshotId);
    throw error;
  }
}

function onSnapshot<Input, Output>(view: (context: LoadedSnapshot, input: Input) => Output) {
  return async (snapshotId: string, input: Input): Promise<Output> =>
    contextOf(snapshotId)
      .then((context) => view(context, input))
      .catch(packError);
}

type View = (context: LoadedSnapshot, input: never) => unknown;
type Queries<Views extends Record<string, View>> = {
  [Name in keyof Views]: (
    snapshotId: string,
    input: Parameters<Views[Name]>[1],
  ) => Promise<ReturnType<Views[Name]>>;
};

function allOnSnapshot<Views extends Record<string, View>>(views: Views): Queries<Views> {
  return Object.fromEntries(
    Object.entries(views).map(([name, view]) => [name, onSnapshot(view)]),
  ) as Queries<Views>;
}

const queries = {
  asset: onSnapshot((context, urn: string) => assetDetail(contextHolding(context, urn), urn)),
  entities: onSnapshot(entitiesIn),
  names: onSnapshot(namesIn),
  people: onSnapshot(peopleIn),
  planLabels: onSnapshot(planLabelsInProject),
  policyEffect: onSnapshot(policyEffect),
  lineage: onSnapshot((context, request: LineageRequest) =>
    lineageView(contextHolding(context, request.focus.asset), request),
  ),
  proof: onSnapshot(proofView),
  register: onSnapshot(registerPage),
  registerCsv: onSnapshot((context, filter: RegisterFilter) => registerCsv(registerRows(context, filter))),
  review: onSnapshot(changeView),
  inventory: onSnapshot(({ catalog }) => prefillInventory(catalog, [])),
  table: onSnapshot(describeTable),
  search: onSnapshot(searchCatalog),
  ...allOnSnapshot(modelQueries),
  ...allOnSnapshot(assistantQueries),
  ...allOnSnapshot(contractQueries),
  ...allOnSnapshot(fixQueries),
  async forget(snapshotId: string): Promise<void> {
    loaded.delete(snapshotId);
  },
};

export type GraphQueries = typeof queries;

const host: GraphHost = createBirpc<GraphHost, GraphQueries>(queries, {
  post: (message) => parentPort?.postMessage(message),
  on: (receive) => parentPort?.on('message', receive),
  timeout: -1,
});
