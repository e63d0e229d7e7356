import { append, compareText } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { weightOf } from '@/engine/base/severity';
import { ML_DETECTORS } from '@/engine/detectors';
import type { InboxStatus } from '@/engine/findings/inbox';
import { type Check, checksOf } from '@/engine/reports/views/model-checks';
import type { InputView, ModelView } from '@/engine/reports/views/model-view';
import type { Caller } from '@/server/core/caller';
import { dismissalOf, headlineOf } from '@/server/core/findings/stored-finding';
import { expireDismissals } from '@/server/core/findings/triage';
import { askGraph } from '@/server/core/graph/explore';
import { lastGoodScan } from '@/server/core/scans/scan-state';
import { summaryOf } from '@/server/core/scans/scan-summary';
import type { Finding } from '@/server/platform/db/generated/client';

const PAGE = 20;
const ML_NAMES = new Set(ML_DETECTORS.map(({ name }) => name));

export interface ModelFinding extends Pick<Finding, 'id' | 'detector' | 'severity'> {
  title: string;
  shelf: InboxStatus;
}

export interface ModelItem extends ModelView {
  /** Unresolved ones, of every detector, most urgent first. */
  findings: ModelFinding[];
  checks: Check[];
}

export interface ModelPage {
  items: ModelItem[];
  matching: number;
  /** Of the whole catalog. `unsure` models have no finding that needs attention, and were not checked whole. */
  totals: { models: number; deployed: number; faulty: number; unsure: number; features: number };
  nextCursor: number | null;
}

/** Worst first. */
export async function listModels(
  caller: Caller,
  { catalogId, search, cursor }: { catalogId: string; search: string; cursor?: number | null },
): Promise<ModelPage> {
  const { models, featureCount } = await askGraph(caller, catalogId, 'models', null);
  const findingsOf = await findingsByAsset(
    caller,
    catalogId,
    models.map(({ asset }) => asset.urn),
  );
  const scan = await lastGoodScan(caller.db, catalogId);
  const notChecked = (scan ? summaryOf(scan).notChecked : []).map((gap) => ({
    ...gap,
    models: new Set(gap.models),
  }));
  const all = models.map((model): ModelItem => {
    const findings = findingsOf.get(model.asset.urn) ?? [];
    const found = new Set(findings.map(({ detector }) => detector).filter((name) => ML_NAMES.has(name)));
    const gaps = notChecked.filter((gap) => gap.models.has(model.asset.urn));
    return { ...model, findings, checks: checksOf(model, { found, gaps }) };
  });

  const urgencyOf = ({ findings }: ModelItem): number =>
    Math.max(
      -1,
      ...findings.filter(({ shelf }) => shelf !== 'dismissed').map(({ severity }) => weightOf(severity)),
    );
  const wanted = search.trim().toLowerCase();
  const matching = all
    .filter(({ asset, deployments }) =>
      [asset.name, asset.urn, ...deployments].join('\n').toLowerCase().includes(wanted),
    )
    .sort(
      (a, b) =>
        urgencyOf(b) - urgencyOf(a) ||
        Math.sign(b.deployments.length) - Math.sign(a.deployments.length) ||
        compareText(a.asset.name, b.asset.name),
    );
  const start = cursor ?? 0;
  return {
    items: matching.slice(start, start + PAGE),
    matching: matching.length,
    totals: {
      models: all.length,
      deployed: all.filter(({ deployments }) => deployments.length > 0).length,
      faulty: all.filter((item) => urgencyOf(item) >= 0).length,
      unsure: all.filter(
        (item) => urgencyOf(item) < 0 && item.checks.some(({ reasons }) => reasons.length > 0),
      ).length,
      features: featureCount,
    },
    nextCursor: start + PAGE < matching.length ? start + PAGE : null,
  };
}

export async function listInputs(
  caller: Caller,
  { catalogId, urn }: { catalogId: string; urn: string },
): Promise<InputView[]> {
  const inputs = await askGraph(caller, catalogId, 'modelInputs', urn);
  if (inputs) return inputs;
  throw new LineamentError('not-found', 'The last scan holds no such model.');
}

async function findingsByAsset(
  { db }: Caller,
  catalogId: string,
  urns: string[],
): Promise<Map<string, ModelFinding[]>> {
  await expireDismissals(db, catalogId);
  const rows = await db.finding.findMany({
    where: { catalogId, status: { not: 'resolved' }, assets: { hasSome: urns } },
    orderBy: [{ score: 'desc' }, { id: 'asc' }],
    select: {
      id: true,
      detector: true,
      severity: true,
      status: true,
      accepted: true,
      assets: true,
      headline: true,
      dismissal: true,
    },
  });
  const byAsset = new Map<string, ModelFinding[]>();
  // What only an earlier policy reported says nothing about the model as it is declared now.
  for (const row of rows.filter((one) => dismissalOf(one)?.cause !== 'settings')) {
    const { id, detector, severity, status, accepted } = row;
    const shelf = accepted ? 'backlog' : status;
    const finding: ModelFinding = { id, detector, severity, title: headlineOf(row).title, shelf };
    for (const urn of row.assets) append(byAsset, urn, finding);
  }
  return byAsset;
}
