import { unique } from '@/engine/base/collections';
import { formatDay } from '@/engine/base/duration';
import { truncate } from '@/engine/base/prose';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import type { Place } from '@/engine/catalog/place';
import { placeName } from '@/engine/catalog/place-name';
import type { Finding } from '@/engine/findings/finding';
import { describeRank } from '@/engine/findings/rank';
import { describeAffectedOmitted } from '@/engine/findings/shorten-findings';
import { MAX_CELL_LENGTH, toCsv } from './csv';

const HEADER = [
  ...['id', 'status', 'severity', 'detector', 'title', 'summary', 'asset', 'platform', 'location'],
  ...['columns', 'affected', 'owners', 'why_it_ranks', 'urn'],
];

export interface FindingRow {
  finding: Finding;
  status: string;
  /** Where the list is grouped. It goes last, so that the other columns keep their places. */
  group?: string | null;
  /** What only a console knows. */
  work?: { assignee: string | null; dueAt: Date | null };
  assets: ReadonlyMap<string, AssetSummary>;
}

export function findingsCsv(rows: readonly FindingRow[]): string {
  const isGrouped = rows.some(({ group }) => group);
  const hasWork = rows.some(({ work }) => work);
  const cells = rows.map(({ finding, status, group, work, assets }) => {
    const asset = assets.get(finding.asset);
    const owners = (place: Place): string[] => assets.get(place.asset)?.owners ?? [];
    const omitted = finding.affectedOmitted ? [describeAffectedOmitted(finding.affectedOmitted)] : [];
    return [
      ...[finding.id, status, finding.severity, finding.detector, finding.title, finding.summary],
      ...[asset?.name ?? '', asset?.platform ?? '', asset?.location ?? ''],
      finding.columns.join('; '),
      [...finding.affected.map((place) => placeName(place, assets)), ...omitted].join('; '),
      unique(finding.affected.flatMap(owners)).join('; '),
      describeRank(finding.rank).join('; '),
      finding.asset,
      ...(hasWork ? [work?.assignee ?? '', work?.dueAt ? formatDay(work.dueAt.getTime()) : ''] : []),
      ...(isGrouped ? [group ?? ''] : []),
    ].map((cell) => truncate(cell, MAX_CELL_LENGTH));
  });
  return toCsv([...HEADER, ...(hasWork ? ['assignee', 'due'] : []), ...(isGrouped ? ['group'] : [])], cells);
}
