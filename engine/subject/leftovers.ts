import { unique } from '@/engine/base/collections';
import { listOf } from '@/engine/base/prose';
import { squash } from '@/engine/base/words';
import { mention } from '@/engine/catalog/asset-summary';
import type { Asset, Column } from '@/engine/catalog/types';
import { createListingReader } from '@/engine/privacy/listings';
import { readersOf } from '@/engine/privacy/readers';
import type { SubjectContext } from './context';
import { joinedIntoOthersRows } from './joined-details';
import { FIT, type Who } from './key';
import { areOtherPeople } from './naming';
import { looselyMatched, mayBeTheirs, neighboursOf } from './neighbours';
import type { Route } from './routes';
import { copiesOf, feedersOf } from './spread';
import { originalsOf, strangersLike } from './unlinked';

/**
 * Why a table that may hold their data has no statement. It has their key but takes `no-statement`, its rows may be
 * `shared` with others, it has `no-key`, or it holds such people's data and is `unlinked` to the key.
 */
export type Obstacle = 'no-statement' | 'shared' | 'no-key' | 'unlinked';

export interface Leftover {
  asset: Asset;
  obstacle: Obstacle;
  reason: string;
  /** Those that the reason is about. */
  columns: readonly Column[];
  /** The key that the first of them is named like. */
  likelyKey?: Column;
}

/** What may hold their data besides the rows that a key makes theirs. A table is listed once, for its first reason. */
export function findLeftovers(
  context: SubjectContext,
  routes: readonly Route[],
  who: Who,
  owned: ReadonlySet<Asset>,
): Leftover[] {
  const found = new Map<Asset, Leftover>();
  const add = (leftovers: Iterable<Leftover>): void => {
    for (const leftover of leftovers) {
      const { asset, obstacle } = leftover;
      const holdsRows = asset.presence !== 'removed' && ['dataset', 'feature', 'model'].includes(asset.kind);
      if (holdsRows && !found.has(asset) && (obstacle === 'shared' || !owned.has(asset)))
        found.set(asset, leftover);
    }
  };
  const isOfRecords = ({ key }: Route): boolean => key.level === 'record';
  const namesakes = (sought: readonly Route[]): Iterable<Leftover> =>
    namesakesOf(context, sought, routes, who);
  add(partlyTraced(context, routes, owned));
  add(namesakes(routes.filter((route) => !isOfRecords(route))));
  add(mentionsIn(context, routes, owned));
  add(joinedIntoOthersRows(context, routes, who, owned));
  add(referredTo(context, owned));
  add(namesakes(routes.filter(isOfRecords)));
  add(looselyMatched(context, routes, who));
  const listedAs = (sought: Obstacle): Asset[] =>
    [...found.values()].filter(({ obstacle }) => obstacle === sought).map(({ asset }) => asset);
  const shared = listedAs('shared');
  add(copiesOf(context, new Set([...owned, ...listedAs('unlinked')]), who));
  add(neighboursOf(context, new Set([...owned, ...shared]), who));
  add(feedersOf(context, owned));
  add(strangersLike(context, who));
  const personal = (): Asset[] =>
    [...owned, ...found.keys()].filter(
      (asset) => context.personal.has(asset) && mayBeTheirs(context, asset, who),
    );
  add(originalsOf(context, personal(), who));
  add(
    copiesOf(
      context,
      new Set([...owned, ...personal()]),
      who,
      new Set(listedAs('shared').filter((asset) => !owned.has(asset))),
    ),
  );
  return [...found.values()];
}

function* partlyTraced(
  { catalog, derivations }: SubjectContext,
  routes: readonly Route[],
  owned: ReadonlySet<Asset>,
): Iterable<Leftover> {
  const isTheirs = (source: Column): boolean =>
    routes.some(({ verdicts }) => verdicts.get(source.asset)?.owner === source);
  for (const [column, branches] of derivations.untraced) {
    const source = catalog.edgesInto(column).find(({ from }) => isTheirs(from))?.from;
    if (!source || owned.has(column.asset)) continue;
    const reason = `${column.name} comes from ${mention(source.asset)}, but the table also reads ${listOf(branches.map(({ name }) => name))}. With no SQL to say how, it may be a union in which other rows have the same ${column.name}.`;
    yield { asset: column.asset, obstacle: 'shared', reason, columns: [column] };
  }
}

function* mentionsIn(
  { derivations }: SubjectContext,
  routes: readonly Route[],
  owned: ReadonlySet<Asset>,
): Iterable<Leftover> {
  for (const { key, verdicts } of routes) {
    for (const [asset, { owner, mentions, reason }] of verdicts) {
      if (!owned.has(asset)) {
        yield { asset, obstacle: 'shared', reason, columns: key.holders.get(asset) ?? [] };
        continue;
      }
      // Where one key finds their rows, another that was copied along with it adds nothing.
      const isCopiedAlong = (column: Column): boolean =>
        !owner && !derivations.isRoot(column) && key.fitOf(column) > FIT.none;
      const columns = key.level === 'record' ? [] : mentions.filter((column) => !isCopiedAlong(column));
      if (columns.length > 0) yield { asset, obstacle: 'shared', reason, columns };
    }
  }
}

/** An address or an account that their rows point to may be a whole family's. */
function* referredTo(
  { links, derivations, personal, classifier, naming }: SubjectContext,
  owned: ReadonlySet<Asset>,
): Iterable<Leftover> {
  for (const column of [...owned].flatMap(({ columns }) => columns)) {
    if (!derivations.isRoot(column) || classifier.classOf(column)) continue;
    for (const root of (links.byRoot.get(column) ?? []).flatMap(({ to }) => to.roots)) {
      const { asset } = root;
      const isOfPerson =
        classifier.isRecordKey(root) ||
        (personal.has(asset) && naming.tableOf(asset).subject === 'addresses');
      if (owned.has(asset) || !naming.isOwnKey(root) || !isOfPerson) continue;
      const reason = `Their rows of ${mention(column.asset)} point to it by ${column.name}, but other people's may point to the same rows.`;
      yield { asset, obstacle: 'shared', reason, columns: [root] };
    }
  }
}

function* namesakesOf(
  { catalog, policy, derivations, naming }: SubjectContext,
  sought: readonly Route[],
  routes: readonly Route[],
  who: Who,
): Iterable<Leftover> {
  const byName = new Map<string, Column>();
  for (const { key, surrogate } of sought.toReversed()) {
    // Many tables have a `surrogate_key`, each of its own.
    const isAnyones = surrogate && !naming.wordsOf(key.origin).some((word) => who.words.has(word));
    if (key.level === 'identifier' || isAnyones) continue;
    const { head } = naming.tableOf(key.origin.asset);
    byName.set(naming.targetOf(key.origin) === '' ? `${head}id` : squash(key.origin.name), key.origin);
  }
  const listingOf = createListingReader(readersOf(catalog, policy).names, policy.privacy);
  const recordKeys = new Set(sought.flatMap(({ key }) => (key.level === 'record' ? key.origin : [])));
  for (const column of catalog.columns) {
    const origin = byName.get(squash(column.name));
    if (!origin || routes.some(({ key }) => key.isHeldBy(column))) continue;
    // In a list of codes, a `condition_id` numbers kinds of condition, and not anybody's records.
    if (recordKeys.has(origin) && listingOf(column.asset) === 'lookup') continue;
    if (
      naming.listsPeople(column.asset) &&
      naming.kindsOf(column.asset).some((kind) => areOtherPeople(kind, who.kind))
    )
      continue;
    const { roots } = derivations.of(column);
    const reason =
      roots.length > 1
        ? `${column.name} unites keys from ${listOf(unique(roots.map(({ asset }) => asset.name)))}, which nothing shows to be one key.`
        : `No copy, join or foreign key shows that ${column.name} is the ${origin.name} of ${mention(origin.asset)}.`;
    yield { asset: column.asset, obstacle: 'unlinked', reason, columns: [column], likelyKey: origin };
  }
}
