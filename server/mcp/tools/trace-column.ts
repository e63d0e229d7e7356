import * as z from 'zod';
import { pick } from '@/engine/base/collections';
import { count } from '@/engine/base/prose';
import { mention } from '@/engine/catalog/asset-summary';
import { resolveAsset } from '@/engine/catalog/graph/resolve-asset';
import type { Asset } from '@/engine/catalog/types';
import { coverageOf } from '@/engine/change/coverage';
import { resolveColumn, resolveTable } from '@/engine/change/resolve-column';
import { lineageView } from '@/engine/reports/views/lineage-view';
import type { Reading } from '../reading';
import { answerOf, defineTool, unreadRecords } from '../tool';

const EDGE = ['from', 'to', 'kind', 'origin', 'expression', 'confidence', 'via'] as const;

export const traceColumn = defineTool({
  name: 'trace_column',
  title: 'Trace a column',
  description:
    'Every edge that a column comes from or flows into, nearest first. An edge of kind indirect picks or groups rows, and carries no value. unconfirmed lists links that may carry the column, where no column edge proves it. Without a column it traces the whole asset, such as a model or a dashboard.',
  input: {
    asset: z.string().max(4000).describe('A URN or a name'),
    column: z.string().max(1000).optional(),
    direction: z.enum(['upstream', 'downstream']),
  },
  run(reading, { asset: reference, column: name, direction }) {
    const { context } = reading;
    const asset = (name === undefined ? resolveAsset : resolveTable)(context.catalog, reference);
    const focus = { asset: asset.urn, column: name === undefined ? null : resolveColumn(asset, name).name };
    const view = lineageView(context, { focus, direction, expand: [], showUnconfirmed: true });
    const { links = [], cards = [] } = view ?? {};
    const edges = links.filter(({ state }) => state === 'lit').map((link) => pick(link, EDGE));
    const unconfirmed = links
      .filter(({ state }) => state !== 'lit')
      .map((link) => pick(link, ['from', 'to', 'kind']));

    const reached = cards.filter(({ lit }) => lit).flatMap(({ urn }) => context.catalog.byUrn.get(urn) ?? []);
    const blindSpots = [
      ...(direction === 'upstream' ? unseenSources : unseenReaders)(reading, reached),
      ...unreadRecords(reading),
    ];
    const isOpenEnded = unconfirmed.length + blindSpots.length > 0;
    return {
      answer: answerOf(edges, [...unconfirmed, ...blindSpots]),
      summary: `${count(edges.length, 'edge')} ${direction}.${isOpenEnded ? ' There may be more: see unconfirmed and blindSpots.' : ''}`,
      facts: { focus },
      lists: { edges, unconfirmed, blindSpots },
    };
  },
});

/** By the inventory of platforms, as a change review judges it. */
function unseenReaders({ context, now }: Reading, reached: Asset[]): object[] {
  const passes = reached.map((at) => ({
    at,
    effect: null,
    from: null,
    edge: null,
    reason: '',
    isDirect: false,
  }));
  const impact = { passes, isGentle: false, hits: [], fixed: [], readers: { traced: 0, all: 0 } };
  const { blindSpots, accepted } = coverageOf(context.catalog, context.policy, [impact], now);
  return [...blindSpots, ...accepted];
}

function unseenSources({ context: { catalog } }: Reading, reached: Asset[]): object[] {
  const unparsed = new Map(catalog.unparsed.map(({ asset, reason }) => [asset, reason]));
  const reasonFor = (asset: Asset): string | null => {
    if (asset.presence === 'absent') return `The catalog does not hold ${mention(asset)}.`;
    if (unparsed.has(asset)) return `The SQL of ${mention(asset)} was not read whole. ${unparsed.get(asset)}`;
    const isDerived = asset.kind !== 'dataset' || asset.isView;
    return isDerived && catalog.sourcesOf(asset).length === 0
      ? `Nothing says what ${mention(asset)} reads.`
      : null;
  };
  return reached
    .map((asset) => ({ asset: asset.urn, reason: reasonFor(asset) }))
    .filter(({ reason }) => reason);
}
