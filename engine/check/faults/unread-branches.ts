import { columnWordsOf, conditionalStartsOf, templateOf, wordsIn } from '@/engine/catalog/dbt/sites/words';
import { currentColumnsOf } from '@/engine/change/current-columns';
import type { Pairing } from '../builds';
import type { Fault } from './fault';

/** Columns that the compiled SQL still has, and that an edit has taken out of one of the model's branches. */
export function findLossesInBranches(pairing: Pairing): Fault[] {
  const { base, head } = pairing;
  return [...head.own.project.keys()].flatMap((table) => {
    const former = pairing.baseOf(table);
    const [before, after] = [former && base.codeOf(former), head.codeOf(table)];
    // A branch for later runs of an incremental model is a site, and is judged as one.
    if (!before || !after || before === after || table.customProperties.materialization === 'incremental')
      return [];
    const [earlier, later] = [wordsInBranches(before), wordsInBranches(after)];
    if (later.length === 0) return [];
    const timesIn = (words: string[], name: string): number =>
      words.filter((word) => word === name.toLowerCase()).length;
    return currentColumnsOf(head.own, table)
      .filter((column) => head.own.edgesOutOf(column).length > 0)
      .filter(({ name }) => timesIn(later, name) > 0 && timesIn(later, name) < timesIn(earlier, name))
      .map(({ name }): Fault => {
        const predicate = `has lost ${name} from a branch of its Jinja, so another target may build it without that column.`;
        return { kind: 'missing-column', table, name, isCertain: false, predicate };
      });
  });
}

function wordsInBranches(code: string): string[] {
  const conditional = conditionalStartsOf(templateOf(code));
  return wordsIn(
    columnWordsOf(
      code,
      ({ span }) =>
        () =>
          conditional.has(span[0]),
    ),
  );
}
