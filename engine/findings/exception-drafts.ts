import { uniqueBy } from '@/engine/base/collections';
import { mention } from '@/engine/catalog/asset-summary';
import { assetOf, isColumn } from '@/engine/catalog/place';
import type { Vertex } from '@/engine/catalog/types';
import type { Exceptions } from '@/engine/policy/exceptions';
import type { Detector, Draft } from './detector';

/** Whether exceptions name the draft's own asset, or every one of its columns. */
export function isSuppressed({ asset, columns }: Draft, exceptions: Exceptions): boolean {
  if (exceptions.suppresses(asset)) return true;
  const isExcepted = (name: string): boolean => exceptions.suppressesColumn(asset, name);
  return exceptions.suppressing.length > 0 && columns.length > 0 && columns.every(isExcepted);
}

/** A finding for each forced asset or column that the detector did not take up itself. */
export function forcedDrafts(detector: Detector, exceptions: Exceptions, found: readonly Draft[]): Draft[] {
  const rulings = exceptions.forced.filter(
    ({ at, other }) => other === null && !(isColumn(at) && detector.takesForcedColumns),
  );
  if (rulings.length === 0) return [];
  const covered = new Set<Vertex>(found.flatMap(({ asset, affected }) => [asset, ...affected]));
  return uniqueBy(rulings, ({ at }) => at)
    .filter(({ at }) => !covered.has(at) && assetOf(at).presence === 'live')
    .map(({ at, exception: { reason, by } }) => {
      const asset = assetOf(at);
      const columns = isColumn(at) ? [at.name] : [];
      const name = [mention(asset), ...columns].join('.');
      return {
        cause: [asset, 'forced', ...columns.map((column) => column.toLowerCase())],
        severity: 'medium',
        title: `${detector.title}: ${name}`,
        summary: `${by ?? 'The policy'} raised this for ${name}: “${reason}”`,
        remedy: 'Fix the problem, then remove the exception from the policy.',
        asset,
        columns,
        affected: [at],
        proof: [[at]],
        evidence: [{ at, text: `An exception in the policy says: “${reason}”` }],
      };
    });
}
