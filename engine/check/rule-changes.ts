import type { Place } from '@/engine/catalog/place';
import type { Catalog } from '@/engine/catalog/types';
import type { Location } from '@/engine/change/review';
import type { Finding } from '@/engine/findings/finding';
import { RULE_DETECTOR } from '@/engine/rules/rule-status';
import type { CheckedChange } from './check-report';

/** A change that harms no reader is still not called safe where it lets data into a forbidden place. */
export function markRuleBreak(
  change: CheckedChange,
  findings: readonly Finding[],
  catalog: Catalog,
): CheckedChange {
  const lets = ({ detector, affected }: Finding): boolean =>
    detector === RULE_DETECTOR && affected.some((place) => touches(change, place, catalog));
  return change.status === 'safe' && findings.some(lets)
    ? { ...change, breaksRule: true, summary: `${change.title} breaks a rule.` }
    : change;
}

/** A pull request that breaks a rule from further up is told so in a file that it edits. */
export function locateUpstreamCause(
  { detector, affected, proof }: Finding,
  changes: readonly CheckedChange[],
  catalog: Catalog,
): Location | undefined {
  const changeAt = (place: Place): CheckedChange | undefined =>
    changes.find((change) => change.status !== 'follows' && touches(change, place, catalog));
  if (detector !== RULE_DETECTOR || affected.some(changeAt)) return undefined;
  return proof.flat().map(changeAt).findLast(Boolean)?.location;
}

function touches({ kind, asset, column, after }: CheckedChange, place: Place, { byUrn }: Catalog): boolean {
  if (kind === 'drop' || byUrn.get(asset) !== byUrn.get(place.asset)) return false;
  return (
    column === null || (kind === 'rename' ? after : column)?.toLowerCase() === place.column?.toLowerCase()
  );
}
