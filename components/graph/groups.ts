import { groupBy, uniqueBy } from '@/engine/base/collections';
import { count, formatNumber } from '@/engine/base/prose';
import { hopsOf } from '@/engine/catalog/place';
import { platformName } from '@/engine/catalog/platforms';
import type { Card } from '@/engine/reports/views/graph-view';

/** A platform, schema or folder, drawn as one box. */
export interface Group {
  id: string;
  name: string;
  /** Where it lies, such as "in billing" or "upstream". */
  note: string;
  /** Null if it spans several. */
  platform: string | null;
  cards: Card[];
  /** What it opens into: groups first, the largest on top. */
  parts: Part[];
  /** The cards that it names, a row each. */
  listed: Card[];
}

export type Part = Card | Group;

export const isGroup = (part: Part): part is Group => 'parts' in part;
export const idOf = (part: Part): string => (isGroup(part) ? part.id : part.urn);
export const cardsOf = (part: Part): Card[] => (isGroup(part) ? part.cards : [part]);

/** A folder with more parts than this is divided by how their names begin. */
const MAX_PARTS = 12;
export const MAX_LISTED = 14;

export interface Naming {
  /** What every id starts with. */
  prefix: string;
  /** Stands for each group's own note. */
  note?: string;
  /** The view spans platforms, so an outermost group goes by the name of its own. */
  namesPlatforms: boolean;
  /** Folder names, such as `staging`, that say nothing without their parent's. */
  ambiguous: ReadonlySet<string>;
}

export function namingOf(cards: readonly Card[]): Pick<Naming, 'namesPlatforms' | 'ambiguous'> {
  const folders = uniqueBy(cards.map(pathOf), (path) => path.join('/'));
  const steps = folders.flatMap((path) => hopsOf(path.slice(1)));
  const parents = groupBy(steps, ([, name]) => name);
  return {
    namesPlatforms: cards.some(({ platform }) => platform !== cards[0]?.platform),
    ambiguous: new Set(
      [...parents].flatMap(([name, all]) => (all.some(([parent]) => parent !== all[0]?.[0]) ? name : [])),
    ),
  };
}

/** Sorts cards into a tree of folders, leaving out each that holds only one thing. */
export function groupCards(cards: Card[], naming: Naming): Part[] {
  if (cards.length < 2) return cards;
  const path = commonPathOf(cards);
  const [platform = null] = path;
  const within = { ...naming, namesPlatforms: platform === null };
  const folders = groupBy(cards, (card) => pathOf(card)[path.length] ?? card);
  const parts = [...folders.values()].flatMap((members) => groupCards(members, within));
  const [name, holder] = platform === null ? [count(folders.size, 'platform')] : nameOf(path, naming);
  const id = [naming.prefix, ...path.map(encodeURIComponent)].join('/');
  const group = {
    id,
    name,
    note: naming.note ?? (holder ? `in ${holder}` : ''),
    platform,
    cards,
    listed: [],
  };
  return [{ ...group, parts: inOrder(platform === null ? parts : byFirstWord(parts, group)) }];
}

/** One group that names its first cards, whatever folders they lie in. */
export function listCards(cards: Card[], name: string, naming: Naming): Part[] {
  return groupCards(cards, naming).map((part) =>
    isGroup(part) ? { ...part, name, note: '', listed: cards.slice(0, MAX_LISTED) } : part,
  );
}

/** The first parts of a group, and one group for the others. */
export function pageOf(group: Group, size: number): Part[] {
  // One more part takes no more room than a group of one would.
  return group.parts.length <= size + 1 ? group.parts : [...group.parts.slice(0, size), restOf(group, size)];
}

export function findGroup(parts: readonly Part[], id: string): Group | undefined {
  const [, whole = id, skipped] = /^(.*)\+(\d+)$/.exec(id) ?? [];
  for (const group of parts.filter(isGroup)) {
    if (group.id !== whole) {
      const found = findGroup(group.parts, id);
      if (found) return found;
    } else if (skipped === undefined) return group;
    else if (Number(skipped) < group.parts.length) return restOf(group, Number(skipped));
  }
  return undefined;
}

/** "34 tables", or "9 assets" where some are not tables. */
export function sizeOf({ cards }: Pick<Group, 'cards'>): string {
  return count(cards.length, cards.every(({ kind }) => kind === 'dataset') ? 'table' : 'asset');
}

/** A list that stops short says so, or it would pass for the whole group. */
export function describeSize(group: Pick<Group, 'cards' | 'listed'>): string {
  const { cards, listed } = group;
  const isPartlyListed = listed.length > 0 && listed.length < cards.length;
  return isPartlyListed ? `Listing ${listed.length} of ${sizeOf(group)}` : sizeOf(group);
}

function restOf(group: Group, skipped: number): Group {
  const parts = group.parts.slice(skipped);
  const cards = parts.flatMap(cardsOf);
  const folders = parts.filter(isGroup);
  const [largest] = folders;
  return {
    id: `${group.id}+${skipped}`,
    name: largest ? `${largest.name} and ${parts.length - 1} more` : `${formatNumber(parts.length)} more`,
    note: group.platform === null ? '' : `in ${group.name}`,
    platform: group.platform,
    cards,
    parts,
    listed: [],
  };
}

function nameOf(
  [platform = '', ...folder]: readonly string[],
  naming: Naming,
): [name: string, holder?: string] {
  const [name, parent] = folder.toReversed();
  if (name === undefined || naming.namesPlatforms) return [platformName(platform), name];
  return parent && naming.ambiguous.has(name) ? [`${parent} / ${name}`] : [name, parent];
}

function pathOf({ platform, folder = [] }: Card): string[] {
  return [platform, ...folder];
}

function commonPathOf(cards: readonly Card[]): string[] {
  return cards.map(pathOf).reduce((common, path) => {
    const end = common.findIndex((name, depth) => name !== path[depth]);
    return end === -1 ? common : common.slice(0, end);
  });
}

/** Teams name by layer, as in `stg_orders`, so a crowded folder falls into `stg_*` and its like. */
function byFirstWord(parts: Part[], holder: Omit<Group, 'parts'>): Part[] {
  const families = groupBy(parts, ({ name }) => /^[^_\s.-]+[_.-]/.exec(name)?.[0] ?? name);
  if (parts.length <= MAX_PARTS || families.size < 2) return parts;
  return [...families].flatMap(([word, members]): Part[] => {
    if (members.length < 3) return members;
    const id = `${holder.id}/:${encodeURIComponent(word)}`;
    const cards = members.flatMap(cardsOf);
    return [{ ...holder, id, name: `${word}*`, note: `in ${holder.name}`, cards, parts: inOrder(members) }];
  });
}

function inOrder(parts: readonly Part[]): Part[] {
  return parts.toSorted((a, b) => cardsOf(b).length - cardsOf(a).length);
}
