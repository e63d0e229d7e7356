import { unique } from '@/engine/base/collections';
import type { SqlFacts } from '@/engine/catalog/sql-facts';
import type { Column } from '@/engine/catalog/types';
import type { Family } from '@/engine/policy/categories';
import type { TraitClass } from '@/engine/privacy/column-class';
import type { Term } from '@/engine/sql/term';

/** A trait that a table is grouped by, in the form that the grouping leaves it. */
export interface GroupTrait extends Pick<TraitClass, 'category' | 'family' | 'isCoarse'> {
  column: Column;
}

const NEIGHBOURHOOD = /^user\.(contact\.address\.postal_code|location\.precise)$/;
const KNOWN_TO_NEIGHBOURS: readonly Family[] = ['birth-date', 'demographic', 'occupation'];

/** Many people share a postcode, a gender or a year of birth, and few share them all. Returns the keys that meet so. */
export function narrowingAmong(traits: readonly GroupTrait[]): Column[] {
  const places = traits.filter(({ category, isCoarse }) => NEIGHBOURHOOD.test(category) && !isCoarse);
  const others = traits.filter(({ family }) => KNOWN_TO_NEIGHBOURS.includes(family));
  const isNarrow =
    others.some(({ family }) => family === 'birth-date') ||
    unique(others.map(({ category }) => category)).length > 1;
  return places.length > 0 && isNarrow ? unique([...places, ...others].map(({ column }) => column)) : [];
}

/** Whether it ends in `having count(…) >= k`, or a stricter test. */
export function dropsSmallGroups({ rowSteps }: SqlFacts, k: number): boolean {
  const last = rowSteps.findLastIndex((step) => step.kind === 'call' && step.name === 'group by');
  return rowSteps
    .slice(last + 1)
    .some((step) => step.kind === 'call' && step.name === 'having' && leastCountIn(step.args[0]) >= k);
}

/** The columns that a WHERE holds to fewer than k values, as `patient_id = 42` does. */
export function pinnedBy({ rowSteps, columnOf }: SqlFacts, k: number): Column[] {
  return rowSteps.flatMap((step) => {
    const [test] = step.kind === 'call' && step.name === 'where' ? step.args : [];
    if (test?.kind !== 'call' || !/^(=|in)$/.test(test.name) || test.args.length > k) return [];
    const [subject, ...others] = test.args.filter(({ kind }) => kind !== 'literal');
    return (subject?.kind === 'column' && others.length === 0 && columnOf(subject)) || [];
  });
}

function leastCountIn(test: Term | undefined): number {
  if (test?.kind !== 'call' || !/^[<>]=?$/.test(test.name)) return 0;
  const [more, less] = test.name.startsWith('>') ? test.args : test.args.toReversed();
  const isCount = more?.kind === 'call' && more.name === 'count' && less?.kind === 'literal';
  return isCount ? Number(less.text) + (test.name.endsWith('=') ? 0 : 1) : 0;
}
