import { compareText, groupBy, memoizeWeakly } from '@/engine/base/collections';
import type { Asset, Catalog } from './types';

/** A year, then perhaps a month, a day and an hour: `20260101`, `2026_01_01`, `y2026m01`, `year=2026/month=01`. */
const PART = '(?:[-_./](?:[a-z]+=)?|[mdht])?';
const DATE = new RegExp(
  String.raw`(?<!\d)(?:19|20)\d\d(?:${PART}(?:0[1-9]|1[0-2])(?:${PART}(?:0[1-9]|[12]\d|3[01])(?:${PART}[0-2]\d(?:${PART}[0-5]\d){0,2})?)?)?(?!\d)`,
  'gi',
);
const DAY_DIGITS = 8;

/** `events_*` for `events_20260101`, as BigQuery names all the shards of a table. */
export function undated(text: string): string {
  return text.replace(DATE, '*');
}

/** The digits of the last date in a name, or nothing. */
export function dateIn(text: string): string {
  return text.match(DATE)?.at(-1)?.replace(/\D/g, '') ?? '';
}

/** The name that the shard of another date has. */
export function redated(text: string, from: string, to: string): string {
  return text.replace(DATE, (date) => {
    const digits = [...to];
    return dateIn(date) === from ? date.replace(/\d/g, (digit) => digits.shift() ?? digit) : date;
  });
}

/** The dates of the hours, days, months or years before one, latest first. */
export function datesBefore(date: string, amount: number): string[] {
  const [year = 0, month = 1, day = 1, hour = 0] = (date.match(/^\d{4}|\d\d/g) ?? []).map(Number);
  return Array.from({ length: amount }, (_, at) => {
    const back = (digits: number): number => (Math.min(date.length, 10) === digits ? at + 1 : 0);
    const time = new Date(Date.UTC(year - back(4), month - 1 - back(6), day - back(8), hour - back(10)));
    return time.toISOString().replace(/\D/g, '').slice(0, Math.min(date.length, 10)) + date.slice(10);
  });
}

/** The tables of a catalog whose names differ only in a date. */
export class DateShards {
  /** Each table's shards, oldest first. One may be alone until tomorrow's comes. */
  readonly tables: readonly (readonly Asset[])[];
  private readonly byPattern = new Map<string, readonly Asset[]>();
  private readonly byAsset = new Map<Asset, readonly Asset[]>();

  constructor({ assets }: Catalog) {
    const numbered = assets
      .filter(({ kind, qualifiedName }) => kind === 'dataset' && /\d/.test(qualifiedName))
      .map((asset) => ({ asset, date: dateIn(asset.qualifiedName) }));
    // Beside `store_7`, `store_2019` is a number and no year.
    const shapeOf = ({ urn }: Asset): string => urn.replace(/\d+/g, '#');
    const counted = new Set(numbered.filter(({ date }) => date === '').map(({ asset }) => shapeOf(asset)));
    const dated = numbered
      .filter(({ asset, date }) => date.length >= DAY_DIGITS || (date !== '' && !counted.has(shapeOf(asset))))
      .sort((a, b) => compareText(a.date, b.date))
      .map(({ asset }) => asset);
    this.tables = [...groupBy(dated, ({ urn }) => undated(urn)).values()];
    for (const shards of this.tables) {
      for (const shard of shards) {
        this.byAsset.set(shard, shards);
        for (const urn of [shard.urn, ...shard.aliases]) this.byPattern.set(undated(urn), shards);
      }
    }
  }

  /** All the shards of the asset's table, if it is a shard. */
  of(asset: Asset): readonly Asset[] | undefined {
    return this.byAsset.get(asset);
  }

  /** The same for a URN that the catalog may no longer hold. */
  ofUrn(urn: string): readonly Asset[] | undefined {
    return dateIn(urn) === '' ? undefined : this.byPattern.get(undated(urn));
  }
}

export const dateShardsOf = memoizeWeakly((catalog: Catalog) => new DateShards(catalog));

/** Whether a shard that is gone is older than all that `later` holds of its table, as when retention drops it. */
export function hasExpired(shard: Asset, later: Catalog): boolean {
  const oldest = dateShardsOf(later)
    .ofUrn(shard.urn)
    ?.find(({ presence }) => presence === 'live');
  return oldest !== undefined && dateIn(shard.qualifiedName) < dateIn(oldest.qualifiedName);
}

/**
 * Whether a reader needs this very shard. Lineage to what was made from it once, or to what moves on to each
 * new shard, is only history. A view or a dbt model names what it reads.
 */
export function needsShard(catalog: Catalog, reader: Asset, shard: Asset): boolean {
  if (reader.isView || catalog.project.has(reader)) return true;
  const shards = dateShardsOf(catalog);
  const isLater = (other: Asset): boolean =>
    shards.of(other) === shards.of(shard) && dateIn(other.qualifiedName) > dateIn(shard.qualifiedName);
  const isOfSameDate = shards.of(reader) && dateIn(reader.qualifiedName) === dateIn(shard.qualifiedName);
  return !isOfSameDate && !catalog.sourcesOf(reader).some((source) => isLater(source));
}
