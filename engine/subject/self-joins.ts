import type { Column } from '@/engine/catalog/types';
import { usesIn } from '@/engine/sql/resolve/context-marks';
import type { SubjectContext } from './context';

/**
 * Where a table is joined to itself, a mother's key may stand beside her child's `email`. Returns such a column:
 * one from another row than the key, whose name does not say so as `referrer_email` does.
 */
export function fromAnotherRow(context: SubjectContext, key: Column): Column | undefined {
  const { catalog, derivations, links, naming, classifier } = context;
  const tables = derivations.of(key).sources.map(({ asset }) => asset);
  // A visit and the next one of the same patient are one person's.
  const isOfOnePerson = (links.byTable.get(key.asset) ?? []).some(
    ({ from: { column }, to }) =>
      column === to.column &&
      tables.includes(column.asset) &&
      (classifier.identifies(column) || classifier.isRecordKey(column) || naming.isOwnKey(column)),
  );
  if (isOfOnePerson) return undefined;

  const passesForTheirs = (column: Column): boolean =>
    derivations.of(column).sources.some((source) => {
      const plain = [...naming.wordsOf(source), naming.tableOf(source.asset).head];
      return (
        tables.includes(source.asset) &&
        (classifier.classOf(source) || naming.isOwnKey(source)) &&
        naming.wordsOf(column).every((word) => plain.includes(word))
      );
    });
  return (catalog.sqlFacts.get(key.asset) ?? []).flatMap(({ outputs }) => {
    const own = outputs.find(({ column }) => column === key);
    return outputs.filter(
      ({ column, marks }) => own && usesIn(marks()) !== usesIn(own.marks()) && passesForTheirs(column),
    );
  })[0]?.column;
}
