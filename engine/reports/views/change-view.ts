import * as z from 'zod';
import { groupBy } from '@/engine/base/collections';
import { linksOutOf } from '@/engine/catalog/graph/find-link';
import { assetOf, hopKey, isColumn, type Place, placeOf } from '@/engine/catalog/place';
import { platformName } from '@/engine/catalog/platforms';
import type { Asset, Vertex } from '@/engine/catalog/types';
import type { Hit } from '@/engine/change/impact/hit';
import { mayRead } from '@/engine/change/inventory';
import { type ChangeReview, type CoverageGap, reviewSchema } from '@/engine/change/review';
import { type ChangeRequest, examineChange } from '@/engine/change/review-change';
import type { Policy } from '@/engine/policy/policy';
import { type Card, graphViewSchema, type Link, plainLink } from './graph-view';
import { ViewBuilder } from './view-builder';
import { asWrittenContextOf, type ViewContext } from './view-context';

export const reviewViewSchema = z.object({ review: reviewSchema, graph: graphViewSchema });
export type ReviewView = z.output<typeof reviewViewSchema>;

/** A review with its drift path lit. The policy comes with the request, since it may be newer than the snapshot. */
export function changeView(
  stored: ViewContext,
  request: ChangeRequest & { policy: Policy; now: number },
): ReviewView {
  const { policy, now } = request;
  const context = asWrittenContextOf(stored);
  const { review, impact } = examineChange(context.catalog, policy, request, now);
  const subject = context.find(review.subject) ?? (context.catalog.byUrn.get(review.subject.asset) as Asset);
  const hits = review.isSafeAnywhere ? [] : [...impact.passes, ...impact.hits];

  const builder = new ViewBuilder(context);
  builder.light(subject);
  const effects = new Map<string, Link['effect']>();
  for (const { at, from, edge, effect, site } of hits) {
    // A site on a table that the change passes through adds no step.
    if (!from || (site && isColumn(at))) continue;
    // No edge joins a column to a reader that is known only to read its table.
    const [start, end] = [edge ? from.at : assetOf(from.at), at].map(placeOf) as [Place, Place];
    const state = effect === 'unconfirmed' ? 'unconfirmed' : 'lit';
    if (state === 'lit' || isColumn(at)) builder.light(at);
    else builder.show(at);
    if (edge) builder.connect(edge, state);
    else builder.add(plainLink(start, end, 'table', state));
    if (effect) effects.set(hopKey(start, end), effect);
  }

  // The walk keeps one way to each place, and the graph shows the others too.
  const broken = new Map(
    hits.flatMap(({ at, effect, site }) =>
      effect && !site && effect !== 'unconfirmed' ? [[at, effect] as const] : [],
    ),
  );
  for (const [at, effect] of broken) {
    for (const link of linksOutOf(context.catalog, at)) {
      if (broken.get(link.to) !== effect) continue;
      builder.connect(link, 'lit');
      effects.set(hopKey(placeOf(at), placeOf(link.to)), effect);
    }
  }

  const { cards, links, anchors } = builder.build([assetOf(subject)]);
  // Groups count their marked cards, so only what the answer lists is marked.
  const listed = new Set(review.affected.map(({ asset }) => asset));
  const hitsOn = groupBy(
    hits.filter(({ from, at }) => from && listed.has(assetOf(at).urn)),
    ({ at }) => assetOf(at).urn,
  );
  const tables = [subject, ...hits.map(({ at }) => at)].map(assetOf).filter(({ kind }) => kind === 'dataset');
  const dark = [...review.coverage.blindSpots, ...review.coverage.accepted].flatMap((gap) => {
    if (gap.kind === 'missing-sql' || gap.kind === 'queried') return [];
    const platform = policy.platforms.find(({ name }) => name === gap.platform);
    // One link, from the farthest table that it may read, puts it beside the consumers that are known.
    const table = platform && tables.findLast((candidate) => mayRead(platform, candidate));
    return table ? { card: darkCard(gap, platform.name), table } : [];
  });
  return {
    review,
    graph: {
      anchors,
      cards: [
        ...cards.map((card) => marked(card, hitsOn.get(card.urn) ?? [], review)),
        ...dark.map(({ card }) => card),
      ],
      links: [
        ...links.map((link) => ({ ...link, effect: effects.get(link.id) })),
        ...dark.map(({ card, table }) =>
          plainLink(placeOf(table), { asset: card.urn, column: null }, 'dark', 'unconfirmed'),
        ),
      ],
    },
  };
}

function marked(card: Card, hits: readonly Hit[], { coverage }: ChangeReview): Card {
  const effectAt = (matches: (at: Vertex) => boolean): Card['effect'] =>
    hits.find(({ at, effect }) => effect && matches(at))?.effect ?? undefined;
  return {
    ...card,
    // The view is the whole answer, so it offers no other neighbours.
    ...{ moreUpstream: 0, moreDownstream: 0 },
    effect: effectAt((at) => !isColumn(at)),
    rows: card.rows.map((row) => ({
      ...row,
      effect: effectAt((at) => isColumn(at) && at.name === row.name),
    })),
    isOpaque:
      [...coverage.blindSpots, ...coverage.accepted].some(
        ({ asset, kind }) => asset === card.urn && kind !== 'queried',
      ) || undefined,
  };
}

function darkCard(gap: CoverageGap, platform: string): Card {
  const location = gap.kind === 'dark-platform' ? 'Not connected' : 'None of its assets is visible';
  return {
    ...{
      urn: `urn:li:dataPlatform:${platform}`,
      name: platformName(platform),
      platform,
      platforms: [platform],
    },
    ...{ kind: 'dashboard', presence: 'absent', aliases: [], owners: [] },
    ...{ qualifier: null, location, shortLocation: location },
    ...{ lit: false, rows: [], columnCount: 0, moreUpstream: 0, moreDownstream: 0 },
    isDark: true,
  };
}
