import { append, groupBy, memoize } from '@/engine/base/collections';
import type { Card, GraphView } from '@/engine/reports/views/graph-view';
import { findGroup, type Group, groupCards, listCards, namingOf, type Part } from './groups';

/** `inside` is the opened group, or the whole of a view that has no anchors. `readers` and `sources` touch an anchor. */
export type Side = 'inside' | 'sources' | 'readers' | 'upstream' | 'downstream' | 'beside';

/** What a view is about, and how its other cards lie around that. */
export interface Outline {
  view: GraphView;
  /** The groups that were opened to get here, outermost first. */
  trail: Group[];
  /** The cards that may stand alone, those that matter most first. */
  ranked: Card[];
  /** How many of them must stand alone, and how many should. */
  standing: { least: number; wanted: number };
  /** All the other cards in groups, when the first `standing` of `ranked` stand alone. */
  groupOthers(standing: number): Map<Side, Part[]>;
}

const LISTS: Partial<Record<Side, string>> = { sources: 'Direct sources', readers: 'Direct readers' };

/** More anchors than this are grouped like any other cards. */
const MAX_ANCHORS = 3;
/** A lit path that is this short stands alone among dimmed ones. */
const MAX_PATH = 7;

/**
 * Opens the groups with these ids, each within the one before, and stops at one that the view lacks.
 * `scope` names the question, so that an id from an earlier one opens nothing.
 */
export function outlineOf(view: GraphView, scope: string, opened: readonly string[]): Outline {
  let outline = outlineWithin(view, encodeURIComponent(scope), []);
  for (const id of opened) {
    const standing = Number(id.split('/')[1]);
    const group = findGroup([...outline.groupOthers(standing).values()].flat(), id);
    if (!group) break;
    outline = outlineWithin(view, encodeURIComponent(scope), [...outline.trail, group]);
  }
  return outline;
}

function outlineWithin(view: GraphView, scope: string, trail: Group[]): Outline {
  const anchorUrns = new Set(view.anchors);
  const anchors = view.cards.filter(({ urn }) => anchorUrns.has(urn));
  const pinned = anchors.length <= MAX_ANCHORS ? anchors : [];
  const opened = trail.at(-1)?.cards;
  const subject = opened ?? (anchors.length > 0 ? anchors : view.cards);
  // A path is followed to its ends. On a map that would reach nearly everything, so only neighbours are drawn.
  const places = placeAround(view, subject, anchors.length > 0 ? Infinity : 1);
  const hopsTo = ({ urn }: Card): number => places.get(urn)?.hops ?? view.cards.length;

  const candidates = opened ?? view.cards.toSorted((a, b) => +b.lit - +a.lit || hopsTo(a) - hopsTo(b));
  // A dark platform must never pass unseen.
  const always = [...pinned, ...view.cards.filter(({ isDark }) => isDark)];
  const ranked = [...new Set([...always, ...candidates])];
  const lit = view.cards.filter((card) => card.lit);
  const isShortPath = lit.length < view.cards.length && lit.length <= MAX_PATH;
  const near = opened || anchors.length === 0 ? [] : lit.filter((card) => isShortPath || hopsTo(card) <= 1);
  const drawn = opened ? view.cards.filter(({ urn }) => places.has(urn)) : candidates;

  const sideOf = (card: Card): Side => {
    const { side = 'beside', hops } = places.get(card.urn) ?? {};
    if (opened || !card.lit || hops !== 1) return side;
    return side === 'upstream' ? 'sources' : 'readers';
  };
  const names = namingOf(view.cards);
  const groupSide = (side: Side, cards: Card[], standing: number): Part[] => {
    const note = opened && side !== 'inside' ? side : undefined;
    const naming = { ...names, prefix: `${scope}/${standing}/${side}`, note };
    const title = LISTS[side];
    return title ? listCards(cards, title, naming) : groupCards(cards, naming);
  };

  return {
    view,
    trail,
    ranked,
    standing: { least: always.length, wanted: new Set([...always, ...near]).size },
    groupOthers: memoize((standing) => {
      const alone = new Set(ranked.slice(0, standing));
      const sides = groupBy(
        drawn.filter((card) => !alone.has(card)),
        sideOf,
      );
      return new Map([...sides].map(([side, cards]) => [side, groupSide(side, cards, standing)]));
    }),
  };
}

function placeAround(
  { links }: GraphView,
  subject: readonly Card[],
  maxHops: number,
): Map<string, { side: Side; hops: number }> {
  const places = new Map(subject.map(({ urn }) => [urn, { side: 'inside' as Side, hops: 0 }]));
  const neighbours = { downstream: new Map<string, string[]>(), upstream: new Map<string, string[]>() };
  for (const { from, to } of links) {
    append(neighbours.downstream, from.asset, to.asset);
    append(neighbours.upstream, to.asset, from.asset);
  }
  for (const side of ['downstream', 'upstream'] as const) {
    const reached = new Map(subject.map(({ urn }) => [urn, 0]));
    for (const [urn, hops] of reached) {
      if (!places.has(urn)) places.set(urn, { side, hops });
      if (hops === maxHops) continue;
      for (const next of neighbours[side].get(urn) ?? []) if (!reached.has(next)) reached.set(next, hops + 1);
    }
  }
  return places;
}
