import { groupBy, memoize } from '@/engine/base/collections';
import { count, listOf } from '@/engine/base/prose';
import type { Severity } from '@/engine/base/severity';
import { lastSeparatorIn } from '@/engine/catalog/aspects/urn';
import { answerableOwners, mention } from '@/engine/catalog/asset-summary';
import { dependentsOf, isConsumer } from '@/engine/catalog/graph/reach';
import { walk } from '@/engine/catalog/graph/walk';
import { platformName } from '@/engine/catalog/platforms';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Detector, DetectorContext, Draft } from '@/engine/findings/detector';
import type { Roster } from '@/engine/findings/roster';
import { createOwnerSuggester, type OwnerEvidence } from '@/engine/writeback/proposals/suggest-owners';

/** The unit that one team would adopt whole. */
interface Home {
  key: string;
  /** Completes "3 datasets ...". */
  phrase: string;
}

interface OwnershipContext extends DetectorContext {
  showUse(asset: Asset): Asset[];
  suggesterFor(roster: Roster): (assets: Asset[]) => OwnerEvidence;
}

/** Spark and the like make a flow for every job. From this many on, a platform's one-job flows are one home. */
const MANY_SOLO_FLOWS = 5;
const MAX_PROOF_PATHS = 6;
/** The start of a path makes the point, and fits on a screen. */
const MAX_PROOF_PATH_LENGTH = 5;

export const ownershipGap: Detector = {
  name: 'ownership-gap',
  title: 'No owner',
  description: 'Nobody owns an asset, or every owner is removed or suspended.',
  reliesOn: ['ownership'],

  run(context) {
    const assets = context.catalog.assets.filter(context.canJudge);
    const drafting = {
      ...context,
      showUse: createUseFinder(context.catalog),
      suggesterFor: memoize((roster: Roster) =>
        createOwnerSuggester(context.catalog, roster, context.policy.ownership),
      ),
    };
    const unowned = assets.filter((asset) => answerableOwners(asset).length === 0);
    if (!assets.some(({ owners, inheritedOwners }) => owners.length + inheritedOwners.length > 0)) {
      return { drafts: ownerlessCatalog(assets, drafting), gaps: [] };
    }
    const homeOf = createHomeFinder(assets, context.catalog);
    const groups = [...groupBy(unowned, (asset) => homeOf(asset).key).values()];
    return { drafts: groups.flatMap((members) => unownedGroup(members, homeOf, drafting)), gaps: [] };
  },
};

function createHomeFinder(assets: Asset[], catalog: Catalog): (asset: Asset) => Home {
  const flows = groupBy(
    assets.filter(({ kind }) => kind === 'job'),
    ({ container }) => container?.urn,
  );
  const isSolo = (asset: Asset): boolean =>
    asset.kind === 'job' && flows.get(asset.container?.urn)?.length === 1;
  const soloJobs = groupBy(assets.filter(isSolo), ({ platform }) => platform);

  // Tables that only lineage brought in lack the container that their neighbours have.
  const stored = assets.filter(
    (asset) => asset.kind === 'dataset' && asset.container && prefixOf(asset).name !== '',
  );
  const containers = new Map(stored.map((asset) => [prefixOf(asset).key, asset.container]));

  /** A tile that is stored nowhere lives with its dashboard. */
  const hostOf = (asset: Asset): Asset | undefined =>
    asset.kind === 'chart' && !asset.container
      ? catalog.readersOf(asset).find(({ kind }) => kind === 'dashboard')
      : undefined;

  return (member) => {
    const asset = hostOf(member) ?? member;
    const platform = platformName(asset.platform);
    const dbtPackage = asset.platform === 'dbt' ? dbtPackageOf(asset) : null;
    if (dbtPackage)
      return { key: `dbt ${asset.environment} ${dbtPackage}`, phrase: `in the dbt package ${dbtPackage}` };
    if (isSolo(asset) && (soloJobs.get(asset.platform)?.length ?? 0) >= MANY_SOLO_FLOWS) {
      return { key: `solo-flows ${asset.platform}`, phrase: `in one-job ${platform} flows` };
    }
    const prefix = prefixOf(asset);
    const container = asset.container ?? containers.get(prefix.key);
    const path = container?.path.join(' / ') || prefix.name;
    return {
      key: container?.urn ?? prefix.key,
      phrase: path ? `in ${platform} ${path}` : `on ${platform}`,
    };
  };
}

/** The schema in a table's name, or the bucket in a file's. */
function prefixOf({ kind, platform, environment, qualifiedName }: Asset): { key: string; name: string } {
  const end = qualifiedName.includes('/')
    ? qualifiedName.indexOf('/', 1)
    : lastSeparatorIn(qualifiedName, platform);
  const name = kind === 'dataset' && end > 0 ? qualifiedName.slice(0, end) : '';
  return { name, key: `${platform} ${environment} ${name.toLowerCase()}` };
}

function dbtPackageOf({ customProperties: { dbt_package_name, dbt_unique_id } }: Asset): string | null {
  if (typeof dbt_package_name === 'string') return dbt_package_name;
  return typeof dbt_unique_id === 'string' ? (dbt_unique_id.split('.')[1] ?? null) : null;
}

function ownerlessCatalog(assets: Asset[], context: OwnershipContext): Draft[] {
  return unownedGroup(assets, () => ({ key: 'catalog', phrase: 'in this catalog' }), context).map(
    (draft) => ({
      ...draft,
      severity: 'medium',
      extent: [],
      title: 'No asset in this catalog has an owner',
      summary: `No owner is recorded anywhere in this catalog of ${count(assets.length, 'asset')}.`,
      remedy:
        'Check that your ingestion extracts owners. Otherwise add them in DataHub, starting from the top of this list.',
      evidence: draft.evidence.slice(0, MAX_PROOF_PATHS),
    }),
  );
}

function unownedGroup(
  members: Asset[],
  homeOf: (asset: Asset) => Home,
  { catalog, policy, showUse, suggesterFor }: OwnershipContext,
): Draft[] {
  const readerCount = (asset: Asset): number => catalog.readersOf(asset).length;
  const affected = members.toSorted((a, b) => readerCount(b) - readerCount(a));
  const [lead] = affected;
  if (!lead) return [];
  const home = homeOf(lead);
  const dependents = dependentsOf(catalog, affected);
  const isOne = affected.length === 1;
  const noun = affected.every(({ kind }) => kind === lead.kind) ? lead.kind : 'asset';
  const group = `${count(affected.length, noun)} ${home.phrase}`;

  const draft: Draft = {
    cause: [home.key],
    severity: severityOf(dependents, policy.ownership.highReach),
    title: `No owner for ${isOne ? mention(lead) : group}`,
    summary: isOne
      ? `Nobody owns the ${noun} ${lead.name} ${home.phrase}.`
      : `Nobody owns ${listOf(affected.map(({ name }) => name))} ${home.phrase}.`,
    remedy:
      'Add an owner to it, or to its data product or domain. Jobs, charts and features also inherit the owner of their flow, dashboard or feature table.',
    asset: lead,
    columns: [],
    extent: affected.map(({ name }) => name),
    affected,
    proof: affected.slice(0, MAX_PROOF_PATHS).map(showUse),
    evidence: affected.map((asset) => ({ at: asset, text: explain(asset) })),
    fix: (roster) => ({
      catalog: { kind: 'owner', assets: affected, ...suggesterFor(roster)(affected) },
    }),
  };
  return [draft];
}

function severityOf(dependents: Asset[], highReach: number): Severity {
  if (dependents.length === 0) return 'low';
  return dependents.length >= highReach && dependents.some(isConsumer) ? 'high' : 'medium';
}

/** Shows that an asset is in use: by the way to the nearest report or model, or else by any reader. */
function createUseFinder(catalog: Catalog): (asset: Asset) => Asset[] {
  const isLive = ({ presence }: Asset): boolean => presence === 'live';
  const towardsConsumer = walk(catalog.assets.filter(isConsumer).filter(isLive), (reader) =>
    catalog.sourcesOf(reader),
  );
  return (asset) => {
    const path = [asset];
    for (
      let next = towardsConsumer.get(asset);
      next && path.length < MAX_PROOF_PATH_LENGTH;
      next = towardsConsumer.get(next)
    )
      path.push(next);
    const reader = catalog.readersOf(asset).find(isLive);
    return path.length === 1 && reader ? [asset, reader] : path;
  };
}

function explain({ owners, inheritedOwners, aliases }: Asset): string {
  const former = [...owners, ...inheritedOwners].map(({ name, standing }) => `${name} is ${standing}`);
  if (former.length > 0) return `No owner is left: ${listOf(former)}.`;
  return aliases.length > 0 ? 'No owner is recorded on it or on its aliases.' : 'No owner is recorded.';
}
