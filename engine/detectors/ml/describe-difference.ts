import { count, truncate } from '@/engine/base/prose';
import { printTerm } from '@/engine/sql/print';
import { excerpt } from './abridge';
import type { Difference } from './compare-derivations';
import { marksOf } from './mark-difference';
import type { Normalizer } from './side';

const MAX_LENGTH = 160;
const SHORT_ENOUGH = 60;
const VERBS: Record<Difference['aspect'], string> = {
  source: 'reads',
  expression: 'computes',
  filter: 'filters by',
  join: 'joins on',
  grouping: 'groups by',
};

/** "Training filters by `interval 30 day`, and serving by `interval 7 day`." `names` are the two subjects. */
export function describeDifferences(
  [first, ...others]: readonly Difference[],
  normalizers: [Normalizer, Normalizer],
  names: [string, string],
): string {
  if (!first) return '';
  const marks = marksOf(first, normalizers);
  const isLong = [first.left, first.right].some((term) => term && printTerm(term).length > SHORT_ENOUGH);
  const [left, right] = [first.left, first.right].map(
    (term, at) =>
      term && `\`${truncate(printTerm(isLong && marks[at] ? excerpt(term, marks[at]) : term), MAX_LENGTH)}\``,
  );
  const verb = VERBS[first.aspect];
  const sentence =
    left && right
      ? `${names[0]} ${verb} ${left}, and ${names[1]} ${verb} ${right}.`
      : `Only ${names[left ? 0 : 1]} ${verb} ${left ?? right}.`;
  const more = others.length > 0 ? ` They differ in ${count(others.length, 'more place')}.` : '';
  return sentence.charAt(0).toUpperCase() + sentence.slice(1) + more;
}

/** Equal for two pairs that differ in the same way. */
export function signatureOf(
  differences: readonly Difference[],
  normalizers: [Normalizer, Normalizer],
): string {
  return JSON.stringify(
    differences.map((difference) => [
      difference.aspect,
      marksOf(difference, normalizers).map((marks, at) =>
        [...marks.keys()].map((term) => normalizers[at]?.(term)),
      ),
    ]),
  );
}
