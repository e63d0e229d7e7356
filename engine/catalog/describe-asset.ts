import { gather, isPresent, NONE, unique } from '@/engine/base/collections';
import type { Aspects } from './aspects/schemas';
import type { AspectStore } from './aspects/store';
import { entityTypeOf, factsOf, lastSeparatorIn, type UrnFacts } from './aspects/urn';
import { canAnswer } from './asset-summary';
import type { Directory } from './directory';
import { type FreshnessCheck, lastChangeOf } from './last-change';
import { isModel } from './siblings';
import type { StandIns } from './stand-in-owners';
import type { Asset, AssetKind, Presence } from './types';
import { usageOf } from './usage';

const KINDS = new Map<string | null, AssetKind>([
  ['dataset', 'dataset'],
  ['dataJob', 'job'],
  ['chart', 'chart'],
  ['dashboard', 'dashboard'],
  ['metric', 'metric'],
  ['mlFeature', 'feature'],
  ['mlPrimaryKey', 'feature'],
  ['mlModel', 'model'],
  ['mlModelDeployment', 'deployment'],
]);

export function assetKindOf(urn: string): AssetKind | undefined {
  return KINDS.get(entityTypeOf(urn));
}

export interface AssetContext {
  store: AspectStore;
  directory: Directory;
  parentsOf: (urn: string) => string[];
  checks: ReadonlyMap<string, FreshnessCheck[]>;
  standInsFor: (urns: readonly string[]) => StandIns;
  usageEnd: number;
}

/** The URNs whose aspects describe an asset. A soft-deleted alias of a live asset has no say. */
export function speakingUrns(urns: readonly string[], presence: Presence, store: AspectStore): string[] {
  return urns.filter((urn) => presence === 'removed' || !store.get(urn).status?.removed);
}

/** Everything about an asset but its columns, as the union over its aliases. */
export function describeAsset(
  { id, urn, aliases, kind }: Pick<Asset, 'id' | 'urn' | 'aliases' | 'kind'>,
  { store, directory, parentsOf, checks, standInsFor, usageEnd }: AssetContext,
): Asset {
  const presence = presenceOf(urn, aliases, store);
  const urns = speakingUrns([urn, ...aliases], presence, store);
  const members = urns.map((member) => store.get(member));
  const infos = members.map(infoOf).filter(isPresent);
  const parents = gather(urns, parentsOf);
  const facts = factsOf(urn);
  const home = parents.find((parent) => /^(dataFlow|mlFeatureTable)$/.test(entityTypeOf(parent) ?? ''));
  const container = home ?? members.find((member) => member.container)?.container?.container;
  const { usage, queries } = usageOf(members, usageEnd);
  const owners = directory.ownersOf(urns);
  const wholes = [...parents, ...gather(parents, parentsOf)];
  const inherited = directory.ownersOf(wholes);
  const standIns =
    owners.some(canAnswer) || inherited.some(canAnswer) ? null : standInsFor([...urns, ...wholes]);
  const unreadable = gather([...urns, ...parents], (member) => store.unreadable.get(member));
  const ownChecks = gather(urns, (member) => checks.get(member));
  const customPropertySets = [
    ...infos.map((info) => info.customProperties).filter(isPresent),
    ...ownChecks.map(({ properties }) => properties),
  ];
  const isView = members.some(describesView);
  const deprecation = members.find((member) => member.deprecation?.deprecated)?.deprecation;
  const schemaHolder = urns.find((member) => store.get(member).schemaMetadata?.fields.length);

  return {
    id,
    urn,
    aliases,
    kind,
    presence,
    name: members.map(titleOf).find(Boolean) || shortName(facts, kind),
    qualifiedName: facts.name,
    platform: kind === 'feature' && home ? directory.platformOf(home) : facts.platform,
    environment: facts.environment,
    subtype: gather(members, (member) => member.subTypes?.typeNames)[0] ?? null,
    container: container === undefined ? null : directory.container(container),
    descriptions: unique(
      [
        ...members.map((member) => editsOf(member)?.description),
        ...infos.map((info) => info.description),
        ...members.map((member) => member.documentation?.documentations?.[0]?.documentation),
      ]
        .filter(isPresent)
        .map((description) => description.trim())
        .filter(Boolean),
    ),
    externalUrl: members.map(linkOf).find(Boolean) ?? null,
    labels: gather(members, (member) => directory.labelsOn(member)),
    owners,
    inheritedOwners: standIns?.owners.length ? [...inherited, ...standIns.owners] : inherited,
    domains: directory.domainsOn(members),
    broaderDomains: directory.broaderDomainsOn(members),
    properties: directory.propertiesOn(members),
    customProperties: Object.assign({}, ...customPropertySets.toReversed()),
    customPropertySets,
    isView,
    deprecation: deprecation
      ? { note: deprecation.note || null, replacement: deprecation.replacement ?? null }
      : null,
    usage,
    queries,
    hidesQueries: members.some(({ monthUsage }) => monthUsage?.isHidden),
    profiles: gather(urns, (member) => {
      const { datasetProfile } = store.get(member);
      return datasetProfile && [{ ...datasetProfile, urn: member }];
    }),
    schemaVersions: schemaHolder === undefined ? NONE : versionsOf(store.get(schemaHolder), directory),
    lastChange: lastChangeOf(members, ownChecks, { isView, takenAt: store.takenAt }),
    hasSchema: schemaHolder !== undefined,
    schemaOrigin: schemaHolder === undefined ? null : originOf(schemaHolder),
    columns: [],
    unreadable: standIns?.isUnreadable ? unique([...unreadable, 'ownership' as const]) : unreadable,
  };
}

/** The warehouse decides: a dbt node outlives its dropped table, and a table outlives its dbt node. */
function presenceOf(urn: string, aliases: readonly string[], store: AspectStore): Presence {
  const judges = store.entities.has(urn) ? [urn] : aliases.filter((alias) => store.entities.has(alias));
  if (judges.length === 0) return 'absent';
  return judges.every((judge) => store.get(judge).status?.removed) ? 'removed' : 'live';
}

function originOf(schemaHolder: string): Asset['schemaOrigin'] {
  return isModel(schemaHolder) ? 'model' : 'table';
}

function describesView({ subTypes, datasetProperties }: Aspects): boolean {
  return (
    subTypes?.typeNames?.some((type) => /^view$/i.test(type)) ||
    /^(view|ephemeral)$/.test(String(datasetProperties?.customProperties?.materialization))
  );
}

function infoOf(aspects: Aspects): Aspects['datasetProperties'] {
  return (
    aspects.datasetProperties ??
    aspects.dataJobInfo ??
    aspects.chartInfo ??
    aspects.dashboardInfo ??
    aspects.metricInfo ??
    aspects.mlFeatureProperties ??
    aspects.mlPrimaryKeyProperties ??
    aspects.mlModelProperties ??
    aspects.mlModelDeploymentProperties
  );
}

function editsOf(aspects: Aspects): Aspects['editableDatasetProperties'] {
  return (
    aspects.editableDatasetProperties ??
    aspects.editableDataJobProperties ??
    aspects.editableChartProperties ??
    aspects.editableDashboardProperties
  );
}

function titleOf(aspects: Aspects): string | null | undefined {
  return (
    editsOf(aspects)?.name || (aspects.chartInfo ?? aspects.dashboardInfo)?.title || infoOf(aspects)?.name
  );
}

/** Only web links survive: the catalog's text is untrusted, and this one ends up in an `href`. */
function linkOf(aspects: Aspects): string | undefined {
  const links = [
    infoOf(aspects)?.externalUrl,
    aspects.chartInfo?.chartUrl,
    aspects.dashboardInfo?.dashboardUrl,
  ];
  return links.filter(isPresent).find((link) => /^https?:\/\//i.test(link));
}

/** A dbt project that is read directly replaces the schema that DataHub's versions led to. */
function versionsOf({ schemaHistory, dbtNode }: Aspects, directory: Directory): Asset['schemaVersions'] {
  if (!schemaHistory || dbtNode) return NONE;
  return schemaHistory.versions.map(({ by, ...version }) => ({ ...version, by: by && directory.nameOf(by) }));
}

function shortName({ name: qualifiedName, platform }: UrnFacts, kind: AssetKind): string {
  if (kind !== 'dataset') return qualifiedName;
  const last = qualifiedName.slice(lastSeparatorIn(qualifiedName, platform) + 1);
  return /[\p{L}\p{N}]/u.test(last) ? last : qualifiedName;
}
