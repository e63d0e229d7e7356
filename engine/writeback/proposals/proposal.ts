import * as z from 'zod';
import { groupBy, unique } from '@/engine/base/collections';
import { count, formatNumber, listOf } from '@/engine/base/prose';
import { entityTypeOf } from '@/engine/catalog/aspects/urn';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import { assetOf, isColumn, type Place, placeOf } from '@/engine/catalog/place';
import { placeName } from '@/engine/catalog/place-name';
import { placeSchema } from '@/engine/catalog/summary-schemas';
import type { Asset, Catalog, Column, Vertex } from '@/engine/catalog/types';
import type { Finding } from '@/engine/findings/finding';
import {
  type CatalogFix,
  catalogFixSchema,
  type Deprecation,
  type Fix,
  type LabelChoice,
  proposalFileSchema,
} from '@/engine/findings/fix';
import { isMlEntity, RECORDABLE_TYPES } from '@/engine/writeback/entity-types';

/** A place, with what it takes to write to it. */
const targetSchema = placeSchema.extend({
  aliases: z.array(z.string()),
  /** The column's field path. */
  path: z.string().nullable(),
  title: z.string(),
});

export const proposalSchema = z.object({
  fix: catalogFixSchema(targetSchema, targetSchema).nullable(),
  files: z.array(proposalFileSchema),
  warning: z.object({ name: z.string(), definition: z.string() }).nullable(),
  /** The asset on which the finding is recorded. */
  home: targetSchema.nullable(),
  /** For a home that is a model or a feature: the dataset where its proof starts. */
  origin: targetSchema.optional(),
  alsoMarks: z.array(targetSchema).optional(),
  /** The columns that a measurement would count by. */
  quasiIdentifiers: z.array(targetSchema).optional(),
});

export type Target = z.output<typeof targetSchema>;
export type Proposal = z.output<typeof proposalSchema>;

function isRecordable({ urn, presence }: Asset): boolean {
  return presence === 'live' && RECORDABLE_TYPES.includes(entityTypeOf(urn) ?? '');
}

export function targetOf(vertex: Vertex, summarize: (asset: Asset) => AssetSummary): Target {
  const asset = assetOf(vertex);
  const place = placeOf(vertex);
  return {
    ...place,
    aliases: [...asset.aliases],
    path: isColumn(vertex) ? vertex.path : null,
    title: placeName(place, new Map([[asset.urn, summarize(asset)]])),
  };
}

export function proposalOf(
  finding: Finding,
  { catalog: fix, files = [], warning, alsoMarks = [] }: Fix,
  catalog: Catalog,
  summarize: (asset: Asset) => AssetSummary,
): Proposal {
  const aim = (vertex: Vertex): Target => targetOf(vertex, summarize);
  const recordable = (places: readonly Pick<Place, 'asset'>[]): Asset[] =>
    places.flatMap(({ asset }) => catalog.byUrn.get(asset) ?? []).filter(isRecordable);
  const home = recordable([finding])[0] ?? recordable([...finding.affected, ...finding.proof.flat()])[0];
  const shards = recordable((finding.shards ?? []).map((asset) => ({ asset })));
  const marked = unique([...alsoMarks, ...(warning ? shards : [])]).filter(
    (asset) => asset !== home && isRecordable(asset),
  );
  const origin =
    home && isMlEntity(home.urn)
      ? recordable(finding.proof.flat()).find(({ kind }) => kind === 'dataset')
      : undefined;
  return {
    fix: fix ? plainFix(withinListed(fix, finding), aim) : null,
    files,
    warning: warning ?? null,
    home: home ? aim(home) : null,
    origin: origin && aim(origin),
    alsoMarks: marked.length > 0 ? marked.map(aim) : undefined,
    quasiIdentifiers:
      finding.measurable &&
      (finding.shards ?? [finding.asset])
        .flatMap((urn) => catalog.byUrn.get(urn)?.columns ?? [])
        .filter(({ name }) => finding.measurable?.columns.includes(name))
        .map(aim),
  };
}

/** A column that the finding only counts is labelled by the proposal of the finding that lists it. */
function withinListed(fix: CatalogFix, { affected, affectedOmitted }: Finding): CatalogFix {
  if (!affectedOmitted || !('groups' in fix)) return fix;
  const listed = groupBy(affected, ({ asset }) => asset);
  const isListed = ({ asset, name }: Column): boolean =>
    listed.get(asset.urn)?.some(({ column }) => column === name) ?? false;
  return {
    ...fix,
    groups: fix.groups.map((group) => ({ ...group, unlabelled: group.unlabelled.filter(isListed) })),
  };
}

function plainFix(fix: CatalogFix, aim: (vertex: Vertex) => Target): CatalogFix<Target, Target> {
  const choice = ({ urn, name }: LabelChoice): LabelChoice => ({ urn, name });
  const deprecation = ({ assets, replacement, note }: Deprecation<Asset>): Deprecation<Target> => ({
    assets: assets.map(aim),
    replacement: aim(replacement),
    note,
  });
  switch (fix.kind) {
    case 'owner':
      return {
        kind: 'owner',
        assets: fix.assets.map(aim),
        suggestions: fix.suggestions.map((one) => ({ ...one, assets: one.assets.map(aim) })),
        alternatives: fix.alternatives.map(({ urn, name, evidence }) => ({ urn, name, evidence })),
      };
    case 'label-asset':
      return { kind: fix.kind, assets: fix.assets.map(aim), labels: fix.labels.map(choice) };
    case 'deprecate':
      return { kind: fix.kind, ...deprecation(fix), others: fix.others?.map(deprecation) };
    default:
      return {
        kind: fix.kind,
        groups: fix.groups.map(({ root, label, classLabel, unlabelled, labelled }) => ({
          root: aim(root),
          label: choice(label),
          classLabel: classLabel && choice(classLabel),
          unlabelled: unlabelled.map(aim),
          labelled: labelled.map((one) => ({ column: aim(one.column), label: choice(one.label) })),
        })),
      };
  }
}

/** What approving it does, in one line. */
export function describeProposal(
  { fix, files, home, quasiIdentifiers }: Proposal,
  owner: LabelChoice | null,
): string {
  const names = (labels: LabelChoice[]): string => listOf(unique(labels.map(({ name }) => name)));
  switch (fix?.kind) {
    case 'label': {
      const columns = unique(fix.groups.flatMap(({ unlabelled }) => unlabelled.map(({ title }) => title)));
      const hasClasses = fix.groups.some(({ classLabel }) => classLabel);
      const more = hasClasses ? ', with the kind of personal data' : '';
      return `Label ${count(columns.length, 'column')} as ${names(fix.groups.map(({ label }) => label))}${more}`;
    }
    case 'unlabel': {
      const columns = unique(
        fix.groups.flatMap(({ labelled }) => labelled.map(({ column }) => column.title)),
      );
      return `Decide whether ${listOf(columns, 1)} ${columns.length === 1 ? 'is' : 'are'} personal data`;
    }
    case 'label-asset':
      return `Label ${listOf(
        fix.assets.map(({ title }) => title),
        1,
      )} as ${names(fix.labels)}`;
    case 'owner':
      return describeOwners(fix, owner);
    case 'deprecate':
      return `Deprecate ${listOf(
        fix.assets.map(({ title }) => title),
        1,
      )} in favour of ${fix.replacement.title}${fix.others ? `, and likewise for ${count(fix.others.length, 'more date shard')}` : ''}`;
    default:
      if (quasiIdentifiers)
        return `Tag ${count(quasiIdentifiers.length, 'quasi-identifier')}, and record the threat model`;
      if (home && isMlEntity(home.asset)) return `Record it on ${home.title}`;
      if (home) return `Raise an incident on ${home.title}`;
      return files.length > 0 ? 'Hand the repair to its owner' : 'Publish the finding';
  }
}

function describeOwners(
  { assets, suggestions }: Extract<CatalogFix<Target, Target>, { kind: 'owner' }>,
  picked: LabelChoice | null,
): string {
  const all = assets.length === 1 ? assets[0]?.title : count(assets.length, 'asset');
  if (picked) return `Make ${picked.name} the owner of ${all}`;
  const covered = suggestions.reduce((sum, suggestion) => sum + suggestion.assets.length, 0);
  const some = covered === assets.length ? all : `${formatNumber(covered)} of ${all}`;
  if (suggestions.length > 1) return `Give ${some} the owners that the catalog points to`;
  return suggestions[0] ? `Make ${suggestions[0].name} the owner of ${some}` : `Pick an owner for ${all}`;
}
