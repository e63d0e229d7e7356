import type { Column } from '@/engine/catalog/types';
import { apply, type Term } from '@/engine/sql/term';
import type { Difference } from './compare-derivations';
import { leavesIn } from './derivation';
import { keyOf, type Normalizer, type Side } from './side';
import { leafOf } from './stated-term';

/** A join that only one side makes fetches something. The same two tables joined on other keys is a difference. */
export function joinDifferences(left: Side, right: Side): Difference[] {
  const tablesOf = (pair: Column[]): string =>
    pair
      .map(({ asset }) => asset.urn)
      .sort()
      .join();
  const beyond = ({ joins }: Side, other: Side): Column[][] => {
    const shared = new Set(other.joins.map((pair) => pair.map(keyOf).sort().join()));
    return joins.filter((pair) => !shared.has(pair.map(keyOf).sort().join()));
  };
  const rivals = new Map(beyond(right, left).map((pair) => [tablesOf(pair), pair]));
  return beyond(left, right).flatMap((pair) => {
    const rival = rivals.get(tablesOf(pair));
    return rival
      ? { aspect: 'join', left: apply('=', pair.map(leafOf)), right: apply('=', rival.map(leafOf)) }
      : [];
  });
}

/** One more key may only be carried along, or be the date that training rows are cut by, so it proves nothing. */
export function compareKeys(
  left: Side,
  right: Side,
  [leftForm, rightForm]: [Normalizer, Normalizer],
): 'same' | 'finer' | 'apart' {
  const joins = [...left.joins, ...right.joins].map((pair) => pair.map((column) => leftForm(leafOf(column))));
  const isCovered = (form: string, forms: string[]): boolean =>
    form === 'now' ||
    forms.some(
      (other) => other === form || joins.some((pair) => pair.includes(form) && pair.includes(other)),
    );
  const [ours, theirs] = [left.keys.map(leftForm), right.keys.map(rightForm)];
  const beyond = [
    ours.some((form) => !isCovered(form, theirs)),
    theirs.some((form) => !isCovered(form, ours)),
  ];
  if (!beyond.includes(true)) return 'same';
  // Keys of different tables may be one key under two names.
  const tables = new Set(leavesIn([...left.keys, ...right.keys]).map(({ asset }) => asset.urn));
  return beyond.includes(false) || tables.size > 1 ? 'finer' : 'apart';
}

export function groupingOf({ keys }: Side): Term {
  return keys.length === 1 && keys[0] ? keys[0] : apply('', keys);
}
