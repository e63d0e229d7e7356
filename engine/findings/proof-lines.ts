import { count } from '@/engine/base/prose';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import { describePath } from '@/engine/catalog/long-paths';
import { placeName } from '@/engine/catalog/place-name';
import type { Finding } from './finding';
import { pathsOf } from './shorten-findings';

/** The first paths of a proof, saying how many more there are. */
export function proofLines(finding: Finding, assets: ReadonlyMap<string, AssetSummary>, most = 3): string[] {
  const paths = pathsOf(finding).filter((path) => path.length > 1);
  const lines = paths.slice(0, most).map((path) => describePath(path, (place) => placeName(place, assets)));
  const rest = paths.length - most;
  return rest > 0 ? [...lines, `and ${count(rest, 'more path')}`] : lines;
}
