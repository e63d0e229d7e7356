import { append, unique } from '@/engine/base/collections';
import { hopKey, type Place } from '@/engine/catalog/place';
import { EFFECTS } from '@/engine/change/review';
import type { Card, Link } from '@/engine/reports/views/graph-view';
import { cardsOf, isGroup, type Part } from './groups';

/** The links between two boxes or rows, drawn as one line. A group's id stands as an asset, and a URN that it lists as a column. */
export interface Flow extends Pick<Link, 'id' | 'from' | 'to' | 'state' | 'effect'> {
  kind: Link['kind'] | 'bundle';
  links: Link[];
}

/** What is drawn of a view. */
export interface Scene {
  parts: Part[];
  /** The cards that show their columns. */
  detailed: ReadonlySet<Part>;
  flows: Flow[];
}

const STATES = ['lit', 'unconfirmed', 'dimmed'] as const;

export function sceneOf(parts: Part[], links: readonly Link[], isDetailed: (card: Card) => boolean): Scene {
  const detailed = new Set(parts.filter((part) => !isGroup(part) && isDetailed(part)));
  const holders = new Map(parts.flatMap((part) => cardsOf(part).map(({ urn }) => [urn, part])));
  const endAt = (part: Part, { asset, column }: Place): Place => {
    if (!isGroup(part)) return { asset, column: detailed.has(part) ? column : null };
    return { asset: part.id, column: part.listed.some(({ urn }) => urn === asset) ? asset : null };
  };

  const bundles = new Map<string, Link[]>();
  const ends = new Map<string, Pick<Flow, 'from' | 'to'>>();
  for (const link of links) {
    const [source, target] = [holders.get(link.from.asset), holders.get(link.to.asset)];
    if (!source || !target || (source === target && !detailed.has(source))) continue;
    const [from, to] = [endAt(source, link.from), endAt(target, link.to)];
    const id = hopKey(from, to);
    append(bundles, id, link);
    ends.set(id, { from, to });
  }
  const flows = [...ends].map(([id, { from, to }]) => ({ id, from, to, ...merge(bundles.get(id) ?? []) }));
  return { parts, detailed, flows };
}

/** A bundle looks like the surest and most harmful of its links. */
function merge(links: Link[]): Pick<Flow, 'kind' | 'state' | 'effect' | 'links'> {
  const state = STATES.find((one) => links.some((link) => link.state === one)) ?? 'dimmed';
  const effects = unique(links.filter((link) => link.state === state).map(({ effect }) => effect));
  const isOneKind = links.length === 1 || links.every(({ kind }) => kind === 'omitted');
  return {
    kind: isOneKind && links[0] ? links[0].kind : 'bundle',
    state,
    effect: EFFECTS.find((effect) => effects.includes(effect)),
    links,
  };
}
