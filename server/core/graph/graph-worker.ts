import { parentPort, workerData } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { progressOf, type ReviewedChange } from '@/engine/change/change-progress';
import { prefillInventory } from '@/engine/change/inventory';
import { registerCsv } from '@/engine/reports/register-csv';
import { assetDetail } from '@/engine/reports/views/asset-detail';
import { changeView } from '@/engine/reports/views/change-view';
import { estateView } from '@/engine/reports/views/estate-view';
import { type LineageRequest, lineageView } from '@/engine/reports/views/lineage-view';
import { proofView } from '@/engine/reports/views/proof-view';
import { type RegisterFilter, registerPage, registerRows } from '@/engine/reports/views/register-view';
import { searchCatalog } from '@/engine/reports/views/search';

import { contextHolding } from '@/engine/reports/views/view-context';
import { describeTable } from '@/engine/risk/warehouse/describe-table';
import { policyEffect } from '@/engine/scan/policy-effect';
import { suggestExceptions } from '@/engine/suggestions/suggest-exceptions';
import { packError } from '@/server/platform/thread-errors';
import { assistantQueries } from './assistant-queries';
import { contractQueries } from './contract-queries';
import { fixQueries } from './fix-queries';
import { planLabelsInProject } from './label-queries';
import {
  createSnapshotLoader,
  entitiesIn,
  type LoadedSnapshot,
  namesIn,
  peopleIn,
  type SnapshotParts,
} from './loaded-snapshot';
import { modelQueries } from './model-queries';
import { privacyQueries } from './privacy-queries';
import { ruleQueries } from './rule-queries';

export interface GraphSettings {
  home: string;
}

export interface GraphHost {
  readSnapshot(snapshotId: string): Promise<SnapshotParts>;
}

const MAX_LOADED = 3;
/** The loader holds a catalog's lineage and SQL a second time, which pays only while scans follow each other. */
const LOADER_IDLE_MS = 15 * 60_000;
const { home }: GraphSettings = workerData;
/** Least recently used first. */
const loaded = new Map<string, Promise<LoadedSnapshot>>();
let loadParts = createSnapshotLoader(home);
const loaderTimer = setTimeout(() => {
  loadParts = createSnapshotLoader(home);
}, LOADER_IDLE_MS).unref();

function contextOf(snapshotId: string): Promise<LoadedSnapshot> {
  const context = loaded.get(snapshotId) ?? load(snapshotId);
  loaded.delete(snapshotId);
  loaded.set(snapshotId, context);
  for (const stale of [...loaded.keys()].slice(0, -MAX_LOADED)) loaded.delete(stale);
  return context;
}

async function load(snapshotId: string): Promise<LoadedSnapshot> {
  loaderTimer.refresh();
  try {
    return await loadParts(await host.readSnapshot(snapshotId));
  } catch (error) {
    loaded.delete(snapshotId);
    throw error;
  }
}

const VIEWS = {
  asset: (context, urn: string) => assetDetail(contextHolding(context, urn), urn),
  entities: entitiesIn,
  estate: estateView,
  names: namesIn,
  people: peopleIn,
  planLabels: planLabelsInProject,
  policyEffect,
  suggestExceptions,
  lineage: (context, request: LineageRequest) =>
    lineageView(contextHolding(context, request.focus.asset), request),
  proof: proofView,
  register: registerPage,
  registerCsv: (context, filter: RegisterFilter) => registerCsv(registerRows(context, filter)),
  review: changeView,
  changeProgress: ({ catalog }, changes: ReviewedChange[]) => changes.map((one) => progressOf(catalog, one)),
  inventory: ({ catalog }) => prefillInventory(catalog, []),
  table: describeTable,
  search: searchCatalog,
  ...privacyQueries,
  ...modelQueries,
  ...ruleQueries,
  ...assistantQueries,
  ...contractQueries,
  ...fixQueries,
} satisfies Record<string, (context: LoadedSnapshot, input: never) => unknown>;

export type ViewName = keyof typeof VIEWS;
export type ViewInput<Name extends ViewName> = Parameters<(typeof VIEWS)[Name]>[1];
export type ViewResult<Name extends ViewName> = Awaited<ReturnType<(typeof VIEWS)[Name]>>;

const queries = {
  ask: (snapshotId: string, name: ViewName, input: unknown): Promise<unknown> =>
    contextOf(snapshotId)
      .then<unknown>((context) => VIEWS[name](context, input as never))
      .catch(packError),
  forget: (snapshotId: string): void => void loaded.delete(snapshotId),
};

export type GraphQueries = typeof queries;

const host: GraphHost = createBirpc<GraphHost, GraphQueries>(queries, {
  post: (message) => parentPort?.postMessage(message),
  on: (receive) => parentPort?.on('message', receive),
  timeout: -1,
});
