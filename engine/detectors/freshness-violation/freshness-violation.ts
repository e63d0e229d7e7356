import { append } from '@/engine/base/collections';
import { formatDuration, formatMoment } from '@/engine/base/duration';
import { capitalize, count, listOf } from '@/engine/base/prose';
import type { Severity } from '@/engine/base/severity';
import { mention, mentionAll } from '@/engine/catalog/asset-summary';
import { pathsToConsumers } from '@/engine/catalog/graph/nearest-consumers';
import { dependentsOf, isConsumer } from '@/engine/catalog/graph/reach';
import { createTierReader } from '@/engine/catalog/tiers';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Detector, DetectorContext, Draft, Gap } from '@/engine/findings/detector';
import { findOutages, type Outage } from './outages';
import { pipelineRepair } from './repair';
import { createJudge, type Staleness, stillLoaded, type Unknown } from './verdicts';

const MAX_CONSUMERS_SHOWN = 3;

const WARNING = { name: 'Stale', definition: 'Its data is older than its freshness SLA allows.' };

/** Each follows "3 datasets have". */
const REASONS: Record<Unknown, string> = {
  'no-timestamp': 'a freshness SLA, but no record of when the data last changed.',
  'undated-source':
    'a time of last change from a source that does not say when it was taken. On the command line, give `--now`.',
  'old-source': 'a time of last change that was read too long ago to show whether the SLA is still met.',
  'unreadable-sla': 'a freshness SLA that does not read as a duration, such as Daily or 6 hours.',
  'no-sla': 'no freshness SLA from a property, from dbt or from a tier.',
};

export const freshnessViolation: Detector = {
  name: 'freshness-violation',
  title: 'Stale data',
  description: 'A table has not been updated within its freshness SLA.',
  reliesOn: ['operation', 'structuredProperties', 'datasetProperties', 'globalTags', 'deprecation', 'status'],

  run(context) {
    const { catalog, policy, now, canJudge } = context;
    const judge = createJudge(catalog, policy, now);
    const stale: Staleness[] = [];
    const unknown = new Map<string, Asset[]>();
    for (const table of stillLoaded(
      catalog.assets.filter((asset) => asset.kind === 'dataset' && canJudge(asset)),
    )) {
      const verdict = judge(table);
      if (typeof verdict === 'object') stale.push(verdict);
      else append(unknown, verdict, table);
    }

    const outages = findOutages(catalog, stale);
    const tierOf = createTierReader(policy.tiers.slice(0, 1));
    const gaps = Object.entries(REASONS).map(([cause, reason]): Gap => {
      const assets = unknown.get(cause) ?? [];
      return {
        reason: `${count(assets.length, 'dataset has', 'datasets have')} ${reason}`,
        assets,
        // Withdrawing an SLA is one way to settle a finding.
        skipped: cause !== 'no-sla',
      };
    });
    return {
      drafts: outages.map((outage) =>
        draftOf(outage, catalog, (asset) => policy.tiers.length > 0 && tierOf(asset) === 0),
      ),
      gaps: [...gaps, overtaken(outages, context)],
    };
  },
};

function draftOf(outage: Outage, catalog: Catalog, isTopTier: (asset: Asset) => boolean): Draft {
  const { root, below, paths } = outage;
  const { asset, sla } = root;
  const members = [root, ...below];
  const tables = members.map((member) => member.asset);
  const dependents = dependentsOf(catalog, [asset]);
  const consumers = dependents.filter(isConsumer);
  const age = formatDuration(root.judgedAt - root.changedAt);
  const toConsumers = consumers.length > 0 ? pathsToConsumers(catalog, asset, MAX_CONSUMERS_SHOWN) : [];
  const proof = [...paths, ...toConsumers];
  return {
    cause: [asset],
    severity: severityOf(
      members.some((member) => !member.sla.isAdvisory),
      consumers.length > 0,
      [asset, ...dependents].some(isTopTier),
    ),
    title: `${asset.name} has not changed for ${age}`,
    summary: [
      `As of ${formatMoment(root.judgedAt)}, ${mention(asset)} had not changed for ${age}, though ${sla.basis}.`,
      below.length > 0 &&
        `Downstream, ${listOf(mentionAll(tables.slice(1)))} ${below.length === 1 ? 'is' : 'are'} stale too.`,
      consumers.length > 0 &&
        `${count(consumers.length, 'report or model depends', 'reports or models depend')} on it.`,
    ]
      .filter(Boolean)
      .join(' '),
    remedy: `Restart the job that loads it${below.length > 0 ? ', then rebuild the downstream tables' : ''}. If it is meant to change less often, correct its SLA.`,
    asset,
    columns: [],
    extent: tables.map(({ qualifiedName }) => qualifiedName),
    affected: tables,
    proof: proof.length > 0 ? proof : [[asset]],
    evidence: members.map((member) => ({ at: member.asset, text: evidenceOf(member, root) })),
    fix: () => ({ warning: WARNING, files: [pipelineRepair(outage, catalog)] }),
  };
}

function evidenceOf({ sla, changedAt, judgedAt }: Staleness, root: Staleness): string {
  const due = changedAt + sla.limit;
  const lateness = `Its data last changed at ${formatMoment(changedAt)}. ${capitalize(sla.basis)}, so it is ${formatDuration(judgedAt - due)} overdue.`;
  return due < root.changedAt
    ? `${lateness} It was overdue before its source stopped, so it may have a fault of its own.`
    : lateness;
}

function severityOf(breaksPromise: boolean, hasConsumers: boolean, isTopTier: boolean): Severity {
  if (!breaksPromise) return hasConsumers || isTopTier ? 'medium' : 'low';
  if (hasConsumers && isTopTier) return 'critical';
  return hasConsumers || isTopTier ? 'high' : 'medium';
}

/** A table is no fresher for its source having stopped too, so its own finding must not resolve. */
function overtaken(outages: readonly Outage[], { catalog, earlier }: DetectorContext): Gap {
  const below = new Set(outages.flatMap((outage) => outage.below.map(({ asset }) => asset)));
  const assets = earlier
    .flatMap(({ asset }) => catalog.byUrn.get(asset) ?? [])
    .filter((asset) => below.has(asset));
  return {
    reason: `${count(assets.length, 'stale table now lies', 'stale tables now lie')} below a stale source, which hides whether an earlier fault is repaired.`,
    assets,
    skipped: true,
  };
}
