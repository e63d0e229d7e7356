import type { AssetSummary } from '@/engine/catalog/asset-summary';
import type { Finding } from '@/engine/findings/finding';
import { placeName } from '@/engine/reports/place-name';
import { count } from '@/engine/util/prose';

const MOST_PATHS = 3;

/** The first paths of a proof, saying how many more there are. */
export function proofLines({ proof }: Finding, assets: ReadonlyMap<string, AssetSummary>): string[] {
  const paths = proof.filter((path) => path.length > 1);
  const lines = paths
    .slice(0, MOST_PATHS)
    .map((path) => path.map((place) => placeName(place, assets)).join(' → '));
  const rest = paths.length - MOST_PATHS;
  return rest > 0 ? [...lines, `and ${count(rest, 'more path')} (--format json lists all)`] : lines;
}
