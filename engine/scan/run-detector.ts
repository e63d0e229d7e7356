import { memoizeWeakly, unique } from '@/engine/base/collections';
import { count } from '@/engine/base/prose';
import { countVertices, numberOf } from '@/engine/catalog/by-id';
import { dateShardsOf } from '@/engine/catalog/date-shards';
import { createPathChecker } from '@/engine/catalog/graph/find-link';
import { type Place, placeOf } from '@/engine/catalog/place';
import type { Asset, Catalog, Vertex } from '@/engine/catalog/types';
import type { Detector, DetectorContext, Draft, Gap } from '@/engine/findings/detector';
import { forcedDrafts, isSuppressed } from '@/engine/findings/exception-drafts';
import type { Finding } from '@/engine/findings/finding';
import { type IdentifiedDraft, mergeShards } from '@/engine/findings/merge-shards';
import type { RuleStatus } from '@/engine/policy/rule-state';

export interface DetectorRun {
  proven: { draft: Draft; finding: Omit<Finding, 'rank'> }[];
  gaps: Gap[];
  rules: RuleStatus[];
}

interface RunOptions {
  excluded: ReadonlySet<Asset>;
  measured(draft: Draft): Draft;
  /** The ids that decisions are stored under. */
  decidedIds: ReadonlySet<string>;
}

/** Runs one detector, and keeps the drafts whose proofs hold. */
export function runDetector(
  detector: Detector,
  context: Omit<DetectorContext, 'canJudge'>,
  { excluded, measured, decidedIds }: RunOptions,
): DetectorRun {
  const { catalog, exceptions, carry } = context;
  const isDamaged = (asset: Asset): boolean =>
    asset.unreadable.some((name) => detector.reliesOn.includes(name));
  const outcome = detector.run({
    ...context,
    canJudge: (asset) =>
      asset.presence === 'live' && !isDamaged(asset) && !excluded.has(asset) && !exceptions.suppresses(asset),
  });

  const exists = pathCheckerOf(catalog);
  const holds = carry(
    'proof',
    'upstream',
    (_, proof: Draft['proof']) => proof.length > 0 && proof.every(exists),
  );
  const sharedPlaceOf = placesIn(catalog);
  const placesOf = carry('places', 'own', (_, affected: Vertex[], proof: Vertex[][]) => ({
    affected: affected.map(sharedPlaceOf),
    proof: proof.map((path) => path.map(sharedPlaceOf)),
  }));
  const proven: Draft[] = [];
  const unproven: Draft[] = [];
  const drafts = outcome.drafts.filter((draft) => !isSuppressed(draft, exceptions)).map(measured);
  for (const draft of [...drafts, ...forcedDrafts(detector, exceptions, drafts)]) {
    if (holds(draft.asset, draft.proof)) {
      proven.push(draft);
    } else {
      unproven.push(draft);
    }
  }
  const applies = detector.appliesTo?.(catalog, context.policy) ?? true;
  const gaps = [
    ...outcome.gaps,
    ...(applies && detector.reliesOn.includes('upstreamLineage') ? [sqlGap(catalog)] : []),
    ...(applies ? [damagedGap(catalog.assets.filter(isDamaged))] : []),
    unprovenGap(unproven),
  ];
  const merged = mergeShards(proven, { detector: detector.name, shards: dateShardsOf(catalog), decidedIds });
  return {
    proven: merged.map((one) => ({
      draft: one.draft,
      finding: publish(one, detector, placesOf(one.draft.asset, one.draft.affected, one.draft.proof)),
    })),
    gaps: gaps.filter(({ assets, isOfPolicy }) => assets.length > 0 || isOfPolicy),
    rules: outcome.rules ?? [],
  };
}

const pathCheckerOf = memoizeWeakly(createPathChecker);

/** Findings along one chain pass through the same places, and share them. */
const placesIn = memoizeWeakly((catalog: Catalog) => {
  const places: Place[] = new Array(countVertices(catalog));
  return (vertex: Vertex): Place => (places[numberOf(catalog, vertex)] ??= placeOf(vertex));
});

function publish(
  { draft, ids, shards }: IdentifiedDraft,
  { name: detector }: Detector,
  { affected, proof }: Pick<Finding, 'affected' | 'proof'>,
): Omit<Finding, 'rank'> {
  const { severity, title, summary, remedy, asset, columns } = draft;
  const [id = '', ...aliasIds] = ids;
  return {
    id,
    aliasIds,
    detector,
    severity,
    title,
    summary,
    remedy,
    asset: asset.urn,
    columns,
    extent: draft.extent ?? columns,
    affected,
    proof,
    evidence: draft.evidence.map(({ at, text }) => ({ place: placeOf(at), text })),
    ...(shards.length > 0 && { shards: shards.map(({ urn }) => urn) }),
    ...(draft.measurable && {
      measurable: {
        columns: draft.measurable.columns.map(({ name }) => name),
        person: draft.measurable.person?.name ?? null,
        ...(draft.measurable.sensitive && { sensitive: draft.measurable.sensitive.name }),
      },
    }),
    ...(draft.comparisons && { comparisons: draft.comparisons }),
    ...(draft.memory === undefined ? {} : { memory: draft.memory }),
  };
}

function sqlGap({ unparsed }: Catalog): Gap {
  const assets = unique(unparsed.map(({ asset }) => asset));
  return {
    reason: `The code of ${count(assets.length, 'asset')} could not be read whole, so lineage may be missing there.`,
    assets,
    skipped: false,
  };
}

function damagedGap(assets: Asset[]): Gap {
  return {
    reason: `${count(assets.length, 'asset has', 'assets have')} a malformed record in the source.`,
    assets,
    skipped: true,
  };
}

function unprovenGap(drafts: Draft[]): Gap {
  return {
    reason: `${count(drafts.length, 'possible finding was', 'possible findings were')} left out, because the lineage gives no proof.`,
    assets: unique(drafts.map(({ asset }) => asset)),
    skipped: true,
  };
}
