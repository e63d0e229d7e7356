import { compareText, groupBy, memoize, unique, uniqueBy } from '@/engine/base/collections';
import { count, listOf } from '@/engine/base/prose';
import { weightOf } from '@/engine/base/severity';
import { type DateShards, dateIn, datesBefore, redated, undated } from '@/engine/catalog/date-shards';
import type { Asset } from '@/engine/catalog/types';
import type { Draft } from './detector';
import { idsOfCause } from './finding-id';
import { mergeFixes } from './merge-fixes';

/** How far back a decision about a shard that has expired is looked for. */
const MAX_EXPIRED_SHARDS = 1100;

export interface IdentifiedDraft {
  draft: Draft;
  /** Its own first. */
  ids: string[];
  /** The date shards that it stands for. */
  shards: Asset[];
}

interface Merging {
  detector: string;
  shards: DateShards;
  /** The ids that decisions are stored under, and that may be those of expired shards. */
  decidedIds: ReadonlySet<string>;
}

/** Drafts whose causes differ only in the date of a shard become one, which answers to the ids of them all. */
export function mergeShards(drafts: readonly Draft[], merging: Merging): IdentifiedDraft[] {
  const { detector, shards } = merging;
  const shardIn = ({ cause }: Draft): Asset | undefined =>
    cause.find((part): part is Asset => typeof part !== 'string' && shards.of(part) !== undefined);
  const tableIdsOf = ({ cause }: Draft): string[] =>
    idsOfCause(detector, [...cause, 'shards'], (urn, asset) => (shards.of(asset) ? undated(urn) : urn));
  const withoutDates = createExtentReader(shards);

  const groups = groupBy(drafts.map(withoutDates), (draft) =>
    shardIn(draft) ? tableIdsOf(draft)[0] : draft,
  );
  return [...groups.values()].flatMap((group) => {
    const [lead, ...others] = group.length > 1 ? worstFirst(group) : group;
    if (!lead) return [];
    const ownIds = group.flatMap(({ cause }) => idsOfCause(detector, cause));
    const shard = shardIn(lead);
    if (!shard) return { draft: lead, ids: ownIds, shards: [] };
    // A table that only has a date in its name keeps its id, until a second shard shows what it is.
    const isAlone = shards.of(shard)?.length === 1;
    const tableIds = tableIdsOf(lead);
    return {
      draft: others.length > 0 ? merged(lead, others) : lead,
      ids: unique([...(isAlone ? ownIds : []), ...tableIds, ...ownIds, ...expiredIds(lead, shard, merging)]),
      shards: unique(group.map(({ asset }) => asset)).filter((asset) => shards.of(asset)),
    };
  });
}

const extentOf = ({ extent, columns }: Draft): string[] => extent ?? columns;

/** An extent names a shard by its table, so that tomorrow's does not make the finding worse. */
function createExtentReader({ tables }: DateShards): (draft: Draft) => Draft {
  const names = unique(
    tables.flatMap((table) => table.flatMap(({ name, qualifiedName }) => [name, qualifiedName]).map(undated)),
  ).filter((name) => name.includes('*'));
  const namesShard = memoize((entry: string) => names.some((name) => entry.includes(name)));
  const read = (entry: string): string => {
    const general = undated(entry);
    return general !== entry && namesShard(general) ? general : entry;
  };
  return (draft) =>
    draft.extent && names.length > 0 ? { ...draft, extent: unique(draft.extent.map(read)) } : draft;
}

/** Among equals, the newest comes first: it is the one that people still look at. */
function worstFirst(drafts: readonly Draft[]): Draft[] {
  return drafts.toSorted(
    (a, b) =>
      weightOf(b.severity) - weightOf(a.severity) ||
      extentOf(b).length - extentOf(a).length ||
      compareText(b.asset.urn, a.asset.urn),
  );
}

/** One shard's proof stands for those that add nothing to it. */
function merged(lead: Draft, others: readonly Draft[]): Draft {
  const all = [lead, ...others];
  const firsts = uniqueBy(
    all.flatMap((draft) => extentOf(draft).map((entry) => ({ draft, entry }))),
    ({ entry }) => entry.toLowerCase(),
  );
  const shown = unique([lead, ...firsts.map(({ draft }) => draft)]);
  const added = firsts.filter(({ draft }) => draft !== lead).map(({ entry }) => entry);
  const more = count(others.length, 'more date shard');
  const memories = all.flatMap(({ memory }) => memory ?? []);
  return {
    ...lead,
    title: `${lead.title} (and ${more})`,
    summary: `${lead.summary} This also holds for ${more}${added.length > 0 ? `, where it covers ${listOf(added)} too` : ''}.`,
    columns: uniqueBy(
      shown.flatMap(({ columns }) => columns),
      (name) => name.toLowerCase(),
    ),
    extent: firsts.map(({ entry }) => entry),
    affected: unique(all.flatMap(({ affected }) => affected)),
    proof: shown.flatMap(({ proof }) => proof),
    evidence: shown.flatMap(({ evidence }) => evidence),
    explains: all.flatMap(({ explains }) => explains ?? []),
    memory: lead.memory === undefined ? undefined : memories,
    fix: (roster) => mergeFixes(all.flatMap(({ fix }) => fix?.(roster) ?? [])),
  };
}

/** An id is a digest, so the only way to tell an expired shard's is to make it again. */
function expiredIds({ cause }: Draft, shard: Asset, { detector, shards, decidedIds }: Merging): string[] {
  const [oldest = shard, second] = shards.of(shard) ?? [];
  if (decidedIds.size === 0 || !second) return [];
  const date = dateIn(shard.qualifiedName);
  const gone = shards.of(shard)?.filter(({ presence }) => presence !== 'live') ?? [];
  return [
    ...gone.map(({ qualifiedName }) => dateIn(qualifiedName)),
    ...datesBefore(dateIn(oldest.qualifiedName), MAX_EXPIRED_SHARDS),
  ]
    .flatMap((past) => idsOfCause(detector, cause, (urn) => redated(urn, date, past)))
    .filter((id) => decidedIds.has(id));
}
