import * as z from 'zod';
import { gather, isPresent, unique } from '@/engine/base/collections';
import { type AssetSummary, answerableOwners, platformsOf } from '@/engine/catalog/asset-summary';
import { lineageDepthOf } from '@/engine/catalog/graph/lineage-coverage';
import { assetSummarySchema } from '@/engine/catalog/summary-schemas';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { assetsNamedBy, type Finding } from '@/engine/findings/finding';
import { findingSchema } from '@/engine/findings/finding-schema';
import { type Seriousness, STATUSES } from '@/engine/findings/lifecycle';
import { SET_ASIDE_CAUSES, type SetAside } from '@/engine/findings/set-aside';
import { type RootAsset, rootAssetOf } from '@/engine/routing/root-asset';
import { type Proposal, proposalSchema } from '@/engine/writeback/proposals/proposal';
import type { Finding as FindingRow } from '@/server/platform/db/generated/client';
import { fromJson } from '@/server/platform/db/storable';

const headlineSchema = findingSchema
  .pick({ title: true, summary: true, rank: true })
  .extend({ asset: assetSummarySchema.pick({ name: true, platform: true, qualifier: true }) });

const detailSchema = z.object({ finding: findingSchema, assets: z.array(assetSummarySchema) });

const seriousnessSchema = findingSchema.pick({ severity: true, extent: true });

const decisionSchema = z.object({ reason: z.string(), by: z.string(), at: z.string() });

const dismissalSchema = seriousnessSchema.extend({
  ...decisionSchema.shape,
  /** Where the policy sets the finding aside, rather than a person in this console. */
  cause: z.enum(SET_ASIDE_CAUSES).optional(),
  /** Where the policy also hides what a person dismissed. It takes over when that dismissal ends. */
  setAside: decisionSchema.extend({ cause: z.enum(SET_ASIDE_CAUSES) }).optional(),
  /** Where the finding stood, and so where it returns to. */
  before: z
    .object({
      status: z.enum(STATUSES),
      accepted: z.boolean(),
      unannounced: z.enum(['opened', 'regressed']).optional(),
    })
    .optional(),
});

export type FindingHeadline = z.output<typeof headlineSchema>;
export type FindingDetail = z.output<typeof detailSchema>;
export type Dismissal = z.output<typeof dismissalSchema>;

export const headlineOf = (row: { headline: unknown }): FindingHeadline =>
  fromJson(headlineSchema, row.headline);
export const detailOf = (row: { detail: unknown }): FindingDetail => fromJson(detailSchema, row.detail);
export const storedProposalOf = (row: { proposal: unknown }): Proposal =>
  fromJson(proposalSchema, row.proposal);
export const dismissalOf = (row: { dismissal: unknown }): Dismissal | null =>
  row.dismissal === null ? null : fromJson(dismissalSchema, row.dismissal);
export const knownOf = (row: { known: unknown }): Seriousness | null =>
  row.known === null ? null : fromJson(seriousnessSchema, row.known);

type Indexed =
  | 'extent'
  | 'traced'
  | 'subjects'
  | 'assets'
  | 'platforms'
  | 'domains'
  | 'environments'
  | 'owners'
  | 'ownerEmails'
  | 'searchText';

/** The part of a finding's row that comes from a scan. */
export interface ScannedFinding
  extends Pick<
    FindingRow,
    'id' | 'aliasIds' | 'detector' | 'severity' | 'score' | 'asset' | 'columns' | Indexed
  > {
  headline: FindingHeadline;
  detail: FindingDetail;
  root: RootAsset;
  memory: unknown;
  proposal: Proposal;
  setAside: SetAside | null;
  policyScanId: number | null;
}

/** As much of a scanned finding as its history depends on. */
export interface Sighting
  extends Pick<ScannedFinding, 'id' | 'aliasIds' | 'detector' | 'severity' | 'extent' | 'setAside'> {
  /** Of the whole ScannedFinding. */
  digest: string;
  isOfShards: boolean;
  /** False where its row already holds what the scan found. */
  isStaged: boolean;
}

/** The values by which the inbox filters. There are few of them, however many assets have them. */
export type Facets = Pick<ScannedFinding, 'owners' | 'platforms' | 'domains' | 'environments'>;

export function facetsOf(assets: readonly Asset[]): Facets {
  const facet = (valuesOf: (member: Asset) => readonly (string | null)[]): string[] =>
    gather(assets, valuesOf).filter(isPresent);
  return {
    owners: facet((member) => answerableOwners(member).map(({ name }) => name)),
    platforms: facet(platformsOf),
    domains: facet(({ domains }) => domains),
    environments: facet(({ environment }) => [environment]),
  };
}

/** `counted` are the facets of all that it affects, where it does not list all of that. */
export function toScannedFinding(
  finding: Finding,
  catalog: Catalog,
  summarize: (asset: Asset) => AssetSummary,
  counted?: Facets,
): Omit<ScannedFinding, 'proposal' | 'setAside' | 'policyScanId'> {
  const { id, aliasIds, detector, severity, title, summary, rank, asset, columns, extent, affected } =
    finding;
  const find = (urns: string[]): Asset[] => urns.map((urn) => catalog.byUrn.get(urn)).filter(isPresent);
  // The finding's own asset comes first, and the inbox groups by the first value of each facet.
  const involved = find(unique([asset, ...affected.map((place) => place.asset), ...(finding.shards ?? [])]));
  const listed = facetsOf(involved);
  const facet = (name: keyof Facets): string[] => unique([...listed[name], ...(counted?.[name] ?? [])]);
  const implicated = unique([...involved, ...find(finding.evidence.map(({ place }) => place.asset))]);
  const subjects = implicated.filter(({ presence }) => presence === 'live');
  const isAboutColumns = columns.length > 0;
  const names = involved.flatMap(({ name, qualifiedName }) => [name, qualifiedName]);
  const owners = facet('owners');
  const root = rootAssetOf(catalog.byUrn.get(asset));
  const words = [
    id,
    detector,
    title,
    summary,
    ...names,
    ...owners,
    ...columns,
    ...affected.map(({ column }) => column),
  ];
  return {
    ...{ id, aliasIds, detector, severity, asset, columns, extent, owners, root },
    ownerEmails: unique(root.owners.flatMap(({ emails }) => emails.slice(0, 1))),
    score: rank.score,
    memory: finding.memory ?? null,
    subjects: subjects.map(({ urn }) => urn),
    traced: isAboutColumns
      ? subjects.filter((member) => lineageDepthOf(catalog, member) === 'column').map(({ urn }) => urn)
      : [],
    assets: implicated.map(({ urn }) => urn),
    platforms: facet('platforms'),
    domains: facet('domains'),
    environments: facet('environments'),
    searchText: unique(words).join('\n').toLowerCase(),
    headline: {
      title,
      summary,
      rank,
      asset: {
        name: involved[0]?.name ?? asset,
        platform: involved[0]?.platform ?? '',
        qualifier: involved[0] ? summarize(involved[0]).qualifier : null,
      },
    },
    detail: { finding, assets: find(assetsNamedBy(finding)).map(summarize) },
  };
}
