import { unique } from '@/engine/base/collections';
import { walk } from '@/engine/catalog/graph/walk';
import type { Place } from '@/engine/catalog/place';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { counterpartIn } from '@/engine/change/counterpart';
import type { Location, Verdict } from '@/engine/change/review';
import type { Finding } from '@/engine/findings/finding';
import type { Policy } from '@/engine/policy/policy';
import { grainOf } from '@/engine/rules/grain';
import { RULE_DETECTOR } from '@/engine/rules/rule-status';
import type { Pairing } from './builds';
import type { CheckedChange } from './check-report';
import type { NewFindings } from './new-findings';

export function verdictOnRules({ findings, rules }: NewFindings): Verdict {
  if (findings.some(({ detector }) => detector === RULE_DETECTOR)) return 'breaking';
  return rules.some(({ hasNewDoubt }) => hasNewDoubt) ? 'cannot-tell' : 'safe';
}

/** A change that harms no reader is still not safe where it lets data into a forbidden place, or may. */
export function markRuleChanges(
  changes: readonly CheckedChange[],
  { findings, newlyUnclear }: NewFindings,
  pairing: Pairing,
  policy: Policy,
): CheckedChange[] {
  const catalog = pairing.head.whole;
  const own = changes.filter(({ status }) => status !== 'follows');
  const inAny = (assets: Iterable<Asset | undefined>): CheckedChange[] => {
    const wanted = new Set(assets);
    return own.filter(({ asset }) => wanted.has(catalog.byUrn.get(asset)));
  };
  /** Where no change lies in these assets, one further up has brought it about. */
  const inOrAbove = (assets: readonly Asset[]): CheckedChange[] => {
    const inside = inAny(assets);
    return inside.length > 0 ? inside : inAny(walk(assets, (asset) => catalog.sourcesOf(asset)).keys());
  };
  const causesOf = ({ affected, proof }: Finding): CheckedChange[] => {
    const places = [...affected, ...proof.flat()];
    const assets = unique(places.flatMap(({ asset }) => catalog.byUrn.get(asset) ?? []));
    const direct = inAny(assets).filter(
      (change) =>
        places.some((place) => touches(change, place, catalog)) || undoesAggregate(change, pairing, policy),
    );
    return direct.length > 0 ? direct : inOrAbove(assets);
  };
  const breaking = new Set(findings.filter(({ detector }) => detector === RULE_DETECTOR).flatMap(causesOf));
  const unclear = new Set(
    newlyUnclear.flatMap(({ urn }) => inOrAbove([catalog.byUrn.get(urn) ?? []].flat())),
  );

  return changes.map((change): CheckedChange => {
    if (change.status !== 'safe') return change;
    if (breaking.has(change))
      return { ...change, status: 'breaking', breaksRule: true, summary: `${change.title} breaks a rule.` };
    return unclear.has(change)
      ? { ...change, status: 'cannot-tell', mayBreakRule: true, summary: `${change.title} may break a rule.` }
      : change;
  });
}

/** The new column holds none of the rule's data, and makes totals of groups into each person's own. */
function undoesAggregate(
  { kind, asset, column: name }: CheckedChange,
  { base, head }: Pairing,
  policy: Policy,
): boolean {
  const table = head.whole.byUrn.get(asset);
  const column = table?.columns.find((one) => one.name.toLowerCase() === name?.toLowerCase());
  const former = table && counterpartIn(base.whole, table);
  if (kind !== 'add' || !column || !former || !grainOf(base.whole, policy).groupingOf(former)) return false;
  return grainOf(head.whole, policy).keys.sizeOf(column) !== 'many';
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
