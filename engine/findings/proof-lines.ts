import { count } from '@/engine/base/prose';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import { placeName } from '@/engine/catalog/place-name';
import type { Finding } from './finding';

/** The first paths of a proof, saying how many more there are. */
export function proofLines(
  { proof }: Finding,
  assets: ReadonlyMap<string, AssetSummary>,
  most = 3,
): string[] {
  const paths = proof.filter((path) => path.length > 1);
  const lines = paths.slice(0, most).map((path) => path.map((place) => placeName(place, assets)).join(' → '));
  const rest = paths.length - most;
  return rest > 0 ? [...lines, `and ${count(rest, 'more path')}`] : lines;
}
