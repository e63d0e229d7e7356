import { memoize } from '@/engine/base/collections';
import { capitalize } from '@/engine/base/prose';
import { carriesValues } from '@/engine/catalog/graph/trace';
import { walk } from '@/engine/catalog/graph/walk';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import type { Policy } from '@/engine/policy/policy';
import { createClassifier } from '@/engine/privacy/classify';
import { english } from '@/engine/privacy/languages/english';
import { readersOf } from '@/engine/privacy/readers';
import { Naming } from '@/engine/subject/naming';

const PLURALS = new Map([
  ['child', 'Children'],
  ['staff', 'Staff'],
]);
/** These name a group or its papers, and have no plural that reads well. */
const COLLECTIVE = new Set(['alumni', 'pax', 'payroll', 'personnel', 'workforce']);
/** These say nothing of who somebody is. */
const VAGUE = new Set(['person', 'people', 'individual', 'recipient', 'addressee', 'holder']);

/** Returns a function that names the categories of people that a personal column is about, such as "Customers". */
export function createPeopleFinder(catalog: Catalog, policy: Policy): (column: Column) => string[] {
  const classifier = createClassifier(catalog, policy);
  const naming = new Naming(readersOf(catalog, policy).names);

  function labelOf(table: Asset, word: string | null | undefined): string[] {
    const kind = naming.kindOfWord(table, word ?? undefined);
    const isEnglish = naming.tableOf(table).parser.lexicon.language === english;
    const name = kind && isEnglish && !COLLECTIVE.has(word ?? '') ? word : kind;
    return !name || VAGUE.has(name)
      ? []
      : [PLURALS.get(name) ?? `${capitalize(name).replace(/([^aeiou])y$/, '$1ie')}s`];
  }

  const peopleOf = memoize((table: Asset): string[] => {
    const { head, kind } = naming.tableOf(table);
    const key = classifier.personKeyOf(table);
    const clues = [labelOf(table, head), labelOf(table, kind), labelOf(table, key && naming.targetOf(key))];
    return clues.find(({ length }) => length > 0) ?? [];
  });

  return (column) => {
    const found = classifier.classOf(column);
    if (found?.isOfStaff) return ['Staff'];
    // An extract with no key is about the people of the table that its columns come from.
    const own = peopleOf(column.asset);
    if (own.length > 0) return own;
    const sources = walk([column], (step) =>
      peopleOf(step.asset).length > 0
        ? []
        : catalog
            .edgesInto(step)
            .filter(carriesValues)
            .map(({ from }) => from),
    );
    const witnessed = found ? peopleOf(found.witness.asset) : [];
    return witnessed.length > 0 ? witnessed : [...sources.keys()].flatMap(({ asset }) => peopleOf(asset));
  };
}
