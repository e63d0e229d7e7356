import { placeOf } from '@/engine/catalog/place';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { DETECTORS } from '@/engine/detectors';
import type { Detector, Draft, Gap } from '@/engine/detectors/detector';
import { pathExists } from '@/engine/graph/find-link';
import { Exceptions, resolveException } from '@/engine/policy/exceptions';
import type { Policy } from '@/engine/policy/policy';
import { compareText, unique } from '@/engine/util/collections';
import { count } from '@/engine/util/prose';
import type { Finding, NotChecked } from './finding';
import { findingId } from './finding-id';
import { createRanker } from './rank';

export interface ScanInput {
  catalog: Catalog;
  policy: Policy;
  baseline?: Catalog | null;
  /** Findings of earlier scans that have not resolved. */
  earlier?: readonly Pick<Finding, 'detector' | 'asset' | 'columns' | 'memory'>[];
  /** The time to judge by. The default is when the catalog was taken. */
  now?: number;
  detectors?: readonly Detector[];
}

export interface ScanResult {
  /** Most urgent first. */
  findings: Finding[];
  notChecked: NotChecked[];
  /** Whether a detector really ran over an asset, so that its silence there means something. */
  wasChecked(detector: string, urn: string): boolean;
}

export function scan({
  catalog,
  policy,
  baseline = null,
  earlier = [],
  now = catalog.takenAt ?? Date.now(),
  detectors = DETECTORS,
}: ScanInput): ScanResult {
  const rank = createRanker(catalog, policy);
  const findings: Finding[] = [];
  const notChecked: NotChecked[] = [];
  const skipped = new Map<string, Set<Asset>>();

  for (const detector of detectors) {
    const isDamaged = (asset: Asset): boolean =>
      asset.unreadable.some((name) => detector.reliesOn.includes(name));
    const exceptions = new Exceptions(
      policy.exceptions
        .filter((exception) => exception.detector === detector.name)
        .map((exception) => resolveException(catalog, exception))
        .filter((ruling) => typeof ruling !== 'string'),
    );
    const outcome = detector.run({
      catalog,
      policy,
      baseline,
      now,
      exceptions,
      earlier: earlier.filter((finding) => finding.detector === detector.name),
      canJudge: (asset) => asset.presence === 'live' && !isDamaged(asset) && !exceptions.suppresses(asset),
    });

    const unproven: Draft[] = [];
    for (const draft of outcome.drafts) {
      if (draft.proof.length > 0 && draft.proof.every((path) => pathExists(catalog, path))) {
        findings.push({ ...publish(draft, detector), rank: rank(draft) });
      } else {
        unproven.push(draft);
      }
    }

    const gaps = [
      ...outcome.gaps,
      ...(detector.reliesOn.includes('upstreamLineage') ? [sqlGap(catalog)] : []),
      damagedGap(catalog.assets.filter(isDamaged)),
      unprovenGap(unproven),
    ];
    for (const { reason, assets } of gaps.filter((gap) => gap.assets.length > 0)) {
      notChecked.push({ detector: detector.name, reason, assets: assets.map(({ urn }) => urn) });
    }
    skipped.set(detector.name, new Set(gaps.flatMap((gap) => (gap.skipped ? gap.assets : []))));
  }

  return {
    findings: findings.sort((a, b) => b.rank.score - a.rank.score || compareText(a.id, b.id)),
    notChecked,
    wasChecked(detector, urn) {
      const asset = catalog.byUrn.get(urn);
      return (
        asset !== undefined && asset.presence !== 'absent' && skipped.get(detector)?.has(asset) === false
      );
    },
  };
}

function publish(draft: Draft, { name: detector }: Detector): Omit<Finding, 'rank'> {
  const { cause, severity, title, summary, remedy, asset, columns } = draft;
  const spellings = cause.reduce<string[][]>(
    (prefixes, part) =>
      prefixes.flatMap((prefix) =>
        (typeof part === 'string' ? [part] : [part.urn, ...part.aliases]).map((text) => [...prefix, text]),
      ),
    [[]],
  );
  const [id = '', ...aliasIds] = spellings.map((spelling) => findingId(detector, spelling));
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
    affected: draft.affected.map(placeOf),
    proof: draft.proof.map((path) => path.map(placeOf)),
    evidence: draft.evidence.map(({ at, text }) => ({ place: placeOf(at), text })),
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
    reason: `${count(drafts.length, 'suspicion was', 'suspicions were')} dropped for want of a proof.`,
    assets: unique(drafts.map(({ asset }) => asset)),
    skipped: true,
  };
}
