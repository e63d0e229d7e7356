import { listOf } from '@/engine/base/prose';
import type { Family } from '@/engine/policy/categories';
import { type Fact, familiesOf } from './convergences';
import { describeEvidence } from './evidence';

const FAMILY_NOUNS: Record<Family, string> = {
  location: 'location',
  'birth-date': 'birth date',
  demographic: 'demographics',
  occupation: 'occupation',
  health: 'health',
  financial: 'amounts',
  device: 'device',
  temporal: 'dates',
};

/** "location, birth date and demographics". */
export function listFamilies(facts: readonly Fact[]): string {
  return listOf(
    familiesOf(facts).map((family) => FAMILY_NOUNS[family]),
    Number.POSITIVE_INFINITY,
  );
}

/** "birth date in a coarser form, by its name". */
export function describeFact(fact: Fact): string {
  const form = fact.isCoarse ? ' in a coarser form' : '';
  return `${FAMILY_NOUNS[fact.family]}${form}, by ${describeEvidence(fact, fact.column)}`;
}
