import { compareText } from '@/engine/base/collections';
import { DAY, formatMoment } from '@/engine/base/duration';
import { count, listOf } from '@/engine/base/prose';
import { answerableOwners } from '@/engine/catalog/asset-summary';
import { liveReadersOf } from '@/engine/catalog/graph/nearest-consumers';
import type { Catalog } from '@/engine/catalog/types';
import type { NamedTable } from './table-name';

interface ReasonToKeep {
  /** Follows "since it". */
  reason: string;
  /** Null where the catalog does not say, which is not the same as none. */
  measure(table: NamedTable, catalog: Catalog): number | null;
}

/** In order of weight. */
const MERITS: ReasonToKeep[] = [
  { reason: 'has the most readers', measure: ({ asset }, catalog) => liveReadersOf(catalog, asset).length },
  { reason: 'is used the most', measure: ({ asset }) => asset.usage ?? 0 },
  {
    reason: 'was loaded last',
    measure: ({ asset: { lastChange } }) => lastChange && Math.floor(lastChange.at / DAY),
  },
  { reason: 'has an owner', measure: ({ asset }) => Math.min(1, answerableOwners(asset).length) },
  { reason: 'is not named as a copy', measure: ({ isNamedAsCopy }) => Number(!isNamedAsCopy) },
  {
    reason: 'has a known source',
    measure: ({ asset }, catalog) => Math.min(1, catalog.sourcesOf(asset).length),
  },
  { reason: 'is documented', measure: ({ asset }) => Math.min(1, asset.descriptions.length) },
];

export interface Choice {
  keeper: NamedTable;
  /** The merit that settled it. Null where nothing tells the best ones apart. */
  reason: string | null;
}

/** The table to keep, out of at least one. */
export function chooseKeeper(tables: readonly [NamedTable, ...NamedTable[]], catalog: Catalog): Choice {
  let best: readonly NamedTable[] = tables;
  for (const { reason, measure } of MERITS) {
    const scores = best.map((table) => measure(table, catalog));
    if (scores.includes(null)) continue;
    const top = scores.reduce((most: number, score) => Math.max(most, score ?? 0), 0);
    best = best.filter((_, at) => scores[at] === top);
    if (best.length === 1 && best[0]) return { keeper: best[0], reason };
  }
  const [keeper = tables[0]] = best.toSorted((a, b) => compareText(a.asset.urn, b.asset.urn));
  return { keeper, reason: null };
}

/** "2 readers, 40 recent uses, owned by Ana". */
export function describeStanding({ asset }: NamedTable, catalog: Catalog): string {
  const owners = answerableOwners(asset).map(({ name }) => name);
  const readers = liveReadersOf(catalog, asset).length;
  return [
    readers === 0 ? 'no readers' : count(readers, 'reader'),
    asset.usage !== null && count(asset.usage, 'recent use'),
    owners.length === 0 ? 'no owner' : `owned by ${listOf(owners)}`,
    asset.lastChange && `last changed at ${formatMoment(asset.lastChange.at)}`,
  ]
    .filter(Boolean)
    .join(', ');
}
