import { append } from '@/engine/base/collections';
import type { Card, GraphView, Link } from '@/engine/reports/views/graph-view';
import type { Direction } from '@/engine/reports/views/lineage-view';

/** Stands for the neighbours of a card that are not drawn. */
export interface Fold {
  id: string;
  /** Null for the view's own starting cards. */
  card: string | null;
  direction: Direction;
  count: number;
}

export interface FoldedView {
  cards: Card[];
  links: Link[];
  folds: Fold[];
}

const LIMITS = { fanOut: 12, cards: 120, step: 30 };

/** Keeps a view readable, working outwards from its anchors. `opened` holds a fold's id once for each click on it. */
export function foldView({ cards, links, anchors }: GraphView, opened: readonly string[]): FoldedView {
  const neighbours = { upstream: new Map<string, string[]>(), downstream: new Map<string, string[]>() };
  for (const { from, to } of links) {
    append(neighbours.downstream, from.asset, to.asset);
    append(neighbours.upstream, to.asset, from.asset);
  }

  const visible = new Set<string>();
  const cut: (Omit<Fold, 'count'> & { hidden: string[] })[] = [];
  const budget = LIMITS.cards + opened.length * LIMITS.step;
  const reveal = (card: string | null, direction: Direction, candidates: readonly string[]): void => {
    const id = `${direction} ${card}`;
    const clicks = opened.filter((other) => other === id).length;
    const fresh = [...new Set(candidates)].filter((urn) => !visible.has(urn));
    const room = LIMITS.fanOut + clicks * LIMITS.step;
    // A fold that was clicked always yields, and one card is shown rather than "+ 1 more".
    const allowed = Math.min(
      fresh.length === room + 1 ? room + 1 : room,
      clicks > 0 ? Infinity : Math.max(0, budget - visible.size),
    );
    for (const urn of fresh.slice(0, allowed)) visible.add(urn);
    cut.push({ id, card, direction, hidden: fresh.slice(allowed) });
  };

  reveal(null, 'downstream', anchors);
  for (const urn of visible) {
    for (const direction of ['downstream', 'upstream'] as const)
      reveal(urn, direction, neighbours[direction].get(urn) ?? []);
  }

  // A dark platform must never pass unseen, even where the table that leads to it is folded.
  for (const { urn, isDark } of cards) if (isDark) visible.add(urn);

  return {
    cards: cards.filter(({ urn }) => visible.has(urn)),
    links: links.filter(({ from, to }) => visible.has(from.asset) && visible.has(to.asset)),
    folds: cut
      .map(({ hidden, ...fold }) => ({ ...fold, count: hidden.filter((urn) => !visible.has(urn)).length }))
      .filter(({ count }) => count > 0),
  };
}
