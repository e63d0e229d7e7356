import { groupBy } from '@/engine/base/collections';
import { placeKey } from '@/engine/catalog/place';
import type { Finding } from './finding';

/**
 * When a new upstream is ingested, a finding's root moves and so does its id. This gives each finding
 * the ids of the vanished ones whose columns all lie on its proof, so that it takes over their history.
 */
export function withPredecessors(
  findings: Finding[],
  earlier: readonly Pick<Finding, 'id' | 'detector' | 'asset' | 'columns'>[],
): Finding[] {
  const current = new Set(findings.map(({ id }) => id));
  const vanished = groupBy(
    earlier.filter(({ id, columns }) => !current.has(id) && columns.length > 0),
    ({ asset }) => asset,
  );
  if (vanished.size === 0) return findings;
  return findings.map((finding) => {
    const below = finding.proof.flatMap((path) => path.slice(1));
    const onProof = new Set(below.map(placeKey));
    const predecessors = [...new Set(below.map(({ asset }) => asset))]
      .flatMap((asset) => vanished.get(asset) ?? [])
      .filter(
        ({ detector, asset, columns }) =>
          detector === finding.detector &&
          columns.every((column) => onProof.has(placeKey({ asset, column }))),
      );
    return { ...finding, aliasIds: [...finding.aliasIds, ...predecessors.map(({ id }) => id)] };
  });
}
