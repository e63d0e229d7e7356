import { placeName } from '@/engine/catalog/place-name';
import type { Exposure } from '@/engine/check/exposed';

/** "Snowflake feed.email holds an email address, from customers.email." */
export function describeExposure(exposure: Exposure, assets: Parameters<typeof placeName>[1]): string {
  const { column, holds, from } = exposure;
  const source = from ? `, from ${assets.get(from.asset)?.name ?? from.asset}.${from.column}` : '';
  return `${placeName(exposure, assets)} now ${column === null ? 'reads' : 'holds'} ${holds}${source}.`;
}
