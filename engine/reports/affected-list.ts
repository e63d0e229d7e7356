import { append, compareText, unique } from '@/engine/base/collections';
import { formatNumber, truncate } from '@/engine/base/prose';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import { placeName } from '@/engine/catalog/place-name';
import { platformName } from '@/engine/catalog/platforms';
import {
  type AffectedAsset,
  failsLoudly,
  listAffectedAssets,
  type Stage,
} from '@/engine/change/affected-assets';
import { type Affected, describeLocation } from '@/engine/change/review';
import { EFFECT_TITLES, nounOfSite } from '@/engine/change/wording';
import { MAX_CELL_LENGTH, toCsv } from './csv';

export const NO_OWNER = 'No owner';
export const GROUPINGS = ['order', 'owner', 'schema'] as const;
export type Grouping = (typeof GROUPINGS)[number];
export const AFFECTED_FACETS = ['effect', 'owner', 'schema'] as const;
export type AffectedFacet = (typeof AFFECTED_FACETS)[number];
export type AffectedFilter = { find: string } & Record<AffectedFacet, readonly string[]>;

/** An affected asset as the console, the message, the CSV and the command line show it. */
export interface AffectedRow extends AffectedAsset {
  asset: AssetSummary | undefined;
  /** With its platform, and whatever tells it from a namesake. */
  title: string;
  /** "Snowflake · shop / marts". */
  schema: string;
  /** Its affected columns, and its tests or other parts. */
  parts: string[];
}

export interface AffectedGroup {
  title: string;
  rows: AffectedRow[];
}

export function affectedRows(
  affected: readonly Affected[],
  assets: ReadonlyMap<string, AssetSummary>,
): AffectedRow[] {
  return listAffectedAssets(affected).map((entry) => {
    const asset = assets.get(entry.urn);
    const whole = asset?.kind === 'dataset' ? 'whole table' : `whole ${asset?.kind ?? 'asset'}`;
    const parts = entry.places.map(({ site, column }) => (site ? nounOfSite(site.kind) : (column ?? whole)));
    const title = placeName({ asset: entry.urn, column: null }, assets);
    return { ...entry, asset, title, schema: asset ? schemaOf(asset) : '', parts: unique(parts) };
  });
}

function schemaOf({ platform, location, qualifier }: AssetSummary): string {
  const path = location.split(' · ').filter((part, at) => part && (at === 0 || part !== qualifier));
  return [platformName(platform), ...path].join(' · ');
}

export function ownersOf({ owners }: AffectedAsset): string[] {
  return owners.length > 0 ? owners : [NO_OWNER];
}

/** "Hard break", or "Unconfirmed, accepted". */
export function describeEffect({ effect, places }: AffectedAsset, titles = EFFECT_TITLES): string {
  if (places.every(({ isAccepted }) => isAccepted)) return `${titles[effect]}, accepted`;
  const isCopy = effect === 'silent-break' && places.every((place) => place.isCopy);
  return isCopy ? `${titles[effect]}, a copy` : titles[effect];
}

export function valuesOf(row: AffectedRow, facet: AffectedFacet): string[] {
  return facet === 'owner' ? ownersOf(row) : [row[facet]];
}

export function filterRows(rows: readonly AffectedRow[], filter: AffectedFilter): AffectedRow[] {
  const words = filter.find.toLowerCase().split(/\s+/).filter(Boolean);
  const hasWords = (row: AffectedRow): boolean => {
    const text = [row.title, row.schema, ...row.parts, ...row.owners].join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const facets = AFFECTED_FACETS.filter((facet) => filter[facet].length > 0);
  return rows.filter(
    (row) =>
      hasWords(row) &&
      facets.every((facet) => valuesOf(row, facet).some((one) => filter[facet].includes(one))),
  );
}

const STAGE_TITLES: Record<Stage, string> = {
  first: 'Hit first',
  ephemeral: 'Ephemeral models',
  downstream: 'Further downstream',
  unconfirmed: 'Cannot be confirmed',
};

/** Rows keep their order within a group. One with two owners is under both. */
export function groupRows(rows: readonly AffectedRow[], grouping: Grouping): AffectedGroup[] {
  const groups = new Map<string, AffectedRow[]>();
  for (const row of rows)
    for (const title of grouping === 'order' ? [STAGE_TITLES[row.stage]] : valuesOf(row, grouping))
      append(groups, title, row);
  const listed = [...groups].map(([title, members]) => ({ title, rows: members }));
  if (grouping === 'order')
    return listed.map((group) =>
      group.title === STAGE_TITLES.first && failsLoudly(group.rows)
        ? { ...group, title: 'Fail first' }
        : group,
    );
  const firstIn = (group: AffectedGroup): number =>
    group.rows.filter(({ stage }) => stage === 'first').length;
  return listed.sort(
    (a, b) => firstIn(b) - firstIn(a) || b.rows.length - a.rows.length || compareText(a.title, b.title),
  );
}

/** "dbt orders: total, tax · Hard break · finance". */
export function describeRow(row: AffectedRow, titles = EFFECT_TITLES): string {
  const facts = [row.parts.join(', '), describeEffect(row, titles), ownersOf(row).join(', ')];
  return `${row.title}: ${facts.join(' · ')}`;
}

export function describeGroup({ title, rows }: AffectedGroup): string {
  return `${title} (${formatNumber(rows.length)})`;
}

/** Plain text for a chat or a ticket. It names every asset of the groups. */
export function affectedMessage(groups: readonly AffectedGroup[], grouping: Grouping): string {
  const line = (row: AffectedRow): string =>
    `- ${describeRow(row)}${grouping !== 'order' && row.stage === 'first' ? ' · hit first' : ''}`;
  return groups.map((group) => [describeGroup(group), ...group.rows.map(line)].join('\n')).join('\n\n');
}

/** A row for each asset, once, in the order of the groups. */
export function affectedCsv(groups: readonly AffectedGroup[]): string {
  const header = [
    'asset',
    'platform',
    'location',
    'effect',
    'order',
    'affected',
    'owners',
    'why',
    'files',
    'urn',
  ];
  const cells = unique(groups.flatMap(({ rows }) => rows)).map((row) => {
    const { asset, places } = row;
    return [
      ...[asset?.name ?? row.urn, asset?.platform ?? '', asset?.location ?? ''],
      ...[describeEffect(row), row.stage, row.parts.join('; '), row.owners.join('; ')],
      unique(places.map(({ reason }) => reason)).join(' '),
      unique(places.flatMap(({ location }) => (location ? describeLocation(location) : []))).join('; '),
      row.urn,
    ].map((cell) => truncate(cell, MAX_CELL_LENGTH));
  });
  return toCsv(header, cells);
}
