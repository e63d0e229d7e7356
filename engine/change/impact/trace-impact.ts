import { isCopy } from '@/engine/catalog/graph/is-copy';
import { assetOf, isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog, Vertex } from '@/engine/catalog/types';
import { tablesWithoutSql } from '../missing-sql';
import { EFFECTS } from '../review';
import { harmsOf } from '../sites/site-harms';
import { type FindHarms, siteHits } from '../sites/site-hits';
import { inliningReaders, markFailingModels } from './failing-models';
import { describeUse, firstHits } from './first-hits';
import { type Adaptation, firstHit, type Hit, isGentle, UNUSED, type UpstreamChange } from './hit';
import { readingsOf } from './readings';

export interface Impact {
  /** Everything that is affected, worst first and then nearest first. */
  hits: Hit[];
  /** The change's own places, and those that a star passes it through. */
  passes: Hit[];
  /** Only a reader that is known can be harmed by the change. */
  isGentle: boolean;
  /** Readers that the pull request has already adapted. */
  fixed: Hit[];
  /** Of the readers of every table with an affected column, how many say which columns they read. */
  readers: { traced: number; all: number };
}

export interface TraceOptions {
  adaptation?: Adaptation;
  /** A pull request is judged by the sites that its head has. */
  findHarms?: FindHarms;
  /** Whether the policy accepts that nothing is known of what the asset reads, or only that it lacks SQL. */
  isAccepted?(asset: Asset, lacksSql?: boolean): boolean;
}

const WHY_UNKNOWN = {
  unknown: 'Its code changed too, and cannot be read whole.',
  'lineage-lost': 'The head has lost its lineage, which does not show that it was adapted.',
};

/** Follows a change to everything that it breaks, or may. A place is given the worst of its effects. */
export function traceImpact(catalog: Catalog, change: UpstreamChange, options: TraceOptions = {}): Impact {
  const { adaptation = () => 'unchanged', isAccepted = () => false } = options;
  const { findHarms = (table, event) => harmsOf(catalog, table, event) } = options;
  const readings = readingsOf(catalog);
  const first = firstHits(catalog, change).filter(({ at }) => assetOf(at).presence !== 'removed');
  const passes = first.filter(({ effect }) => effect === null);
  const fixed: Hit[] = [];
  const standing = first.flatMap((hit): Hit[] => {
    const state = hit.effect && adaptation(hit);
    if (state === 'fixed') fixed.push(hit);
    if (!state || state === 'fixed') return [];
    return [state === 'unchanged' ? hit : { ...hit, effect: 'unconfirmed', reason: WHY_UNKNOWN[state] }];
  });

  const reached = new Map<Vertex, Hit>();
  const own = new Set(passes.filter(({ from }) => from === null).map(({ at }) => at));
  const spread = (starts: readonly Hit[]): void => {
    const queue = [...starts];
    for (const hit of queue) {
      if (reached.has(hit.at) || own.has(hit.at)) continue;
      reached.set(hit.at, hit);
      for (const next of followersOf(catalog, hit)) if (!reached.has(next.at)) queue.push(next);
    }
  };
  for (const effect of EFFECTS)
    for (const starts of [() => standing, () => inliningReaders(catalog, reached)])
      spread(starts().filter((hit) => hit.effect === effect));

  // A new column can harm only a star or a bare name, and only SQL shows one.
  const touched = isGentle(change) ? [] : [...passes, ...reached.values()].filter(({ at }) => isColumn(at));
  const { doubts, readers } = findDoubts(catalog, touched);
  const confirmed = new Set([...reached.keys()].map(assetOf));
  const open = doubts.filter((hit) => !confirmed.has(assetOf(hit.at)) && adaptation(hit) !== 'fixed');
  spread(open.filter(({ at, lacksSql }) => !isAccepted(assetOf(at), lacksSql)));
  spread(open.map((hit) => ({ ...hit, isAccepted: true })));

  const hits = [...reached.values()].filter(
    ({ at, from, effect }) =>
      effect !== 'unconfirmed' || from?.effect === null || isColumn(at) || !confirmed.has(at),
  );
  const carriers = [...passes, ...hits.filter(({ isCopy }) => isCopy)];
  const sites = siteHits(change, carriers, findHarms)
    .filter(({ at, effect }) => effect !== 'unconfirmed' || !confirmed.has(assetOf(at)) || isColumn(at))
    .map((hit) =>
      hit.effect === 'unconfirmed' && isAccepted(assetOf(hit.at)) ? { ...hit, isAccepted: true } : hit,
    );
  const all = [...markFailingModels(readings, hits), ...sites];
  const harmed = new Set(sites.map(({ at }) => at));
  return {
    hits: EFFECTS.flatMap((effect) => all.filter((hit) => hit.effect === effect)),
    passes,
    isGentle: isGentle(change),
    // An incremental model only seems adapted where its branch was not compiled.
    fixed: fixed.filter((hit) => !harmed.has(assetOf(hit.at))),
    readers,
  };
}

/** A column flows along its edges. A whole asset takes with it everything that reads it. */
function followersOf(catalog: Catalog, hit: Hit): Hit[] {
  const { at, effect, isAccepted } = hit;
  const following = { effect, isAccepted, from: hit, isDirect: false };
  if (!isColumn(at)) {
    const reason = `It depends on ${at.name}${effect === 'unconfirmed' ? ', which may be affected' : ''}.`;
    return readingsOf(catalog)
      .readersOf(at)
      .map((reader) => ({ ...following, at: reader, edge: null, reason }));
  }
  return catalog
    .edgesOutOf(at)
    .filter(({ to }) => assetOf(to).presence !== 'removed')
    .filter(({ expression }) => effect === 'hard-break' || !expression?.startsWith(UNUSED))
    .map((edge) => ({
      ...{ ...following, at: edge.to, edge, reason: describeUse(edge) },
      isCopy: hit.isCopy && isColumn(edge.to) && isCopy(catalog, edge),
    }));
}

/** Where the trail of the touched columns goes cold. */
function findDoubts(catalog: Catalog, touched: readonly Hit[]): Pick<Impact, 'readers'> & { doubts: Hit[] } {
  const readings = readingsOf(catalog);
  const doubts: Hit[] = [];
  const readers = { traced: 0, all: 0 };
  const seen = new Set<Asset>();
  const doubt = (from: Hit, reader: Asset, reason: string, lacksSql?: true): void => {
    doubts.push({
      ...firstHit(from, reader, 'unconfirmed', reason),
      isDirect: from.effect === null,
      lacksSql,
    });
  };
  for (const hit of touched) {
    const table = assetOf(hit.at);
    for (const { from, to } of readings.danglingFrom(table)) {
      if (isColumn(hit.at) && from.column === hit.at.name && to.asset.presence !== 'removed')
        doubt(
          hit,
          to.asset,
          `Lineage leads from ${table.name}.${from.column} to ${to.column}, which its schema lacks.`,
        );
    }
    for (const { asset, reason } of isColumn(hit.at) ? readings.doubtsAbout(hit.at) : [])
      doubt(hit, asset, reason);
    if (seen.has(table)) continue;
    seen.add(table);
    for (const reader of readings.readersOf(table)) {
      readers.all++;
      if (!readings.isTraced(table, reader)) {
        doubt(hit, reader, `It reads ${table.name}, and no lineage says which columns.`);
        continue;
      }
      const unseen = tablesWithoutSql(catalog, table, reader);
      if (unseen.length === 0) readers.traced++;
      for (const made of unseen)
        doubt(hit, made, `It reads ${table.name}, and no SQL says what it filters or joins on.`, true);
    }
  }
  return { doubts, readers };
}
