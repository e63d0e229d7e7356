import { append, groupBy, unique, uniqueBy } from '@/engine/base/collections';
import { count, listOf } from '@/engine/base/prose';
import type { Severity } from '@/engine/base/severity';
import { mentionAll } from '@/engine/catalog/asset-summary';
import { assetOf } from '@/engine/catalog/place';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { findRestorations } from '@/engine/detectors/restorations';
import type { Detector, DetectorContext, Draft, Gap } from '@/engine/findings/detector';
import type { ExplainedChange } from '@/engine/findings/explained';
import { describeDrift } from './describe-drift';
import { type Comparison, type Drift, findDrifts, isGone, type Obstacle } from './find-drifts';
import { type History, readHistories } from './from-history';
import { impactOf } from './impact';
import { memoryOf, rememberedColumns } from './memory';
import { placeOfDrift, proofOf } from './proof';
import { createReaderFinder, type ReaderFinder } from './readers';
import { describeRecorded } from './recorded';
import { driftRepair } from './repair';
import { type DriftFamily, groupByRootCause } from './root-causes';

const WARNING = {
  name: 'Schema drift',
  definition: 'A column that readers may rely on was dropped, renamed or narrowed.',
};

/** Each follows "3 datasets have". */
const REASONS: Record<Obstacle, string> = {
  'no-baseline':
    'no baseline to be compared with, and no earlier schema that DataHub gave. The console has a baseline from its second scan, and the command line takes `--baseline`.',
  'short-history': 'no baseline, and the earlier schemas that were read do not cover the last 30 days.',
  new: 'no schema in the baseline.',
  'no-schema': 'no schema.',
  'lost-schema': 'no schema of the kind that it had before, so dropped columns cannot be seen.',
  'other-origin': "a schema from another source than the baseline's, such as dbt in place of the warehouse.",
  'unknown-type': 'a column whose old and new types cannot be compared.',
};
/** With the others there is no earlier finding that could resolve wrongly, and the table may be one's reader. */
const HIDES_A_FINDING = new Set(['no-baseline', 'short-history', 'lost-schema', 'unknown-type']);

export const schemaDrift: Detector = {
  name: 'schema-drift',
  title: 'Schema drift',
  description: 'A column was dropped, renamed or narrowed since the baseline.',
  reliesOn: ['schemaMetadata', 'status'],
  judgesGoneColumns: true,

  run(context) {
    const { catalog, baseline, canJudge, isExplained, now, today, isAsInBaseline } = context;
    const finder = createReaderFinder(catalog);
    const histories = baseline ? null : readHistories(catalog, now ?? today, finder.isStillNamed);
    const remembered = groupBy(rememberedColumns(context), ({ asset }) => catalog.byUrn.get(asset));
    const drifts: Drift[] = [];
    const blocked = new Map<string | null, Asset[]>();
    for (const asset of catalog.assets.filter((table) => table.kind === 'dataset' && canJudge(table))) {
      // It has a schema, and nothing to differ from.
      if (asset.schemaOrigin !== null && isAsInBaseline(asset) && !remembered.has(asset)) continue;
      const history = histories?.get(asset);
      const former = uniqueBy([...(remembered.get(asset) ?? []), ...(history?.former ?? [])], ({ name }) =>
        name.toLowerCase(),
      );
      const comparison = findDrifts(asset, former, catalog, baseline);
      drifts.push(...uniqueBy(comparison.drifts, ({ former }) => former.name.toLowerCase()));
      append(blocked, obstacleOf(comparison, history), asset);
    }

    const restorations = findRestorations(context);
    const standing = drifts.filter((drift) =>
      drift.former.isUndoneRename ? finder.readersOf(drift).length > 0 : !restorations.has(changeOf(drift)),
    );
    return {
      drafts: groupByRootCause(standing, catalog)
        .filter(([root]) => !isExplained(changeOf(root)) && !isAcceptedByContract(root, context))
        .map((family) => draftOf(family, finder, catalog)),
      gaps: Object.entries(REASONS).map(([obstacle, reason]): Gap => {
        const assets = blocked.get(obstacle) ?? [];
        const datasets = count(assets.length, 'dataset has', 'datasets have');
        return { reason: `${datasets} ${reason}`, assets, skipped: HIDES_A_FINDING.has(obstacle) };
      }),
    };
  },
};

function obstacleOf({ obstacle }: Comparison, history: History | undefined): Obstacle | null {
  if (!history) return obstacle;
  if (!history.isComplete) return 'short-history';
  return obstacle === 'no-baseline' ? null : obstacle;
}

/** It broke a contract that has since been changed to allow it, and it has not drifted further. */
function isAcceptedByContract({ asset, former }: Drift, context: DetectorContext): boolean {
  const { catalog, baseline, earlier, earlierOf } = context;
  const isIt = (name: string): boolean => name.toLowerCase() === former.name.toLowerCase();
  const reports = (findings: DetectorContext['earlier']): boolean =>
    findings.some((finding) => catalog.byUrn.get(finding.asset) === asset && finding.columns.some(isIt));
  return (
    reports(earlierOf('contract-violation')) &&
    !reports(earlier) &&
    !findDrifts(asset, [], catalog, baseline).drifts.some((drift) => isIt(drift.former.name))
  );
}

function changeOf({ asset, former }: Drift): ExplainedChange {
  return { asset, column: former.name, change: 'schema' };
}

function draftOf(family: DriftFamily, finder: ReaderFinder, catalog: Catalog): Draft {
  const [root, ...followers] = family;
  const { asset, former } = root;
  const wording = describeDrift(root);
  const impact = impactOf(family, finder, catalog);
  const { readers, affected, unconfirmed, consumers } = impact;
  const places = readers.map(({ place }) => place);
  const copies = unique(followers.map((follower) => follower.asset)).filter((table) => table !== asset);
  const drifted = new Set(family.map(placeOfDrift));
  const others = unique(places.map(assetOf)).filter((reader) => !copies.includes(reader));

  return {
    cause: [asset, former.name.toLowerCase()],
    severity: severityOf(root, places.length > 0, consumers.length > 0, unconfirmed.length > 0),
    title: wording.title,
    summary: [
      `${wording.sentence}.`,
      former.recorded && describeRecorded(former.recorded),
      copies.length > 0 && `The change has reached ${listOf(mentionAll(copies))}.`,
      others.length > 0 &&
        `${listOf(mentionAll(others))} ${isGone(root) ? 'still ' : ''}${others.length === 1 ? 'reads' : 'read'} it.`,
      consumers.length > 0 &&
        `It reaches ${count(consumers.length, 'report or model', 'reports or models')}.`,
      unconfirmed.length > 0 &&
        `${unconfirmed.length > 2 ? count(unconfirmed.length, 'asset') : listOf(mentionAll(unconfirmed))} may read it, having lineage that names no columns.`,
      places.length + unconfirmed.length === 0 && 'Nothing in the catalog reads it.',
    ]
      .filter(Boolean)
      .join(' '),
    remedy: `Restore the ${isGone(root) ? 'column' : 'type'}. If the change is intended, ${affected.length + unconfirmed.length > 0 ? 'update the downstream assets, then ' : ''}dismiss this finding to accept it.`,
    asset,
    columns: [former.name],
    extent: [wording.extent],
    affected,
    proof: proofOf(family, impact, catalog),
    evidence: [
      ...family.map((drift) => ({ at: placeOfDrift(drift), text: describeDrift(drift).evidence })),
      ...readers
        .filter(({ place }) => !drifted.has(place))
        .map(({ place, basis }) => ({
          at: place,
          text:
            basis === 'names'
              ? `Its lineage ${isGone(root) ? 'still ' : ''}names the column.`
              : 'It came from the column before, and has had no source since.',
        })),
      ...unconfirmed.map((at) => ({
        at,
        text: 'It reads an affected table, and no lineage says which columns.',
      })),
    ],
    explains: family.map(changeOf),
    memory: memoryOf(family, impact, catalog),
    fix: () => ({
      warning: WARNING,
      files: [driftRepair(root, { readers: places, unconfirmed, consumers })],
    }),
  };
}

function severityOf(root: Drift, isRead: boolean, hasConsumers: boolean, mayBeRead: boolean): Severity {
  if (!isRead) return mayBeRead ? 'medium' : 'low';
  if (isGone(root)) return hasConsumers ? 'critical' : 'high';
  return hasConsumers ? 'high' : 'medium';
}
