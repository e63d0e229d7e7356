import { groupBy } from '@/engine/base/collections';
import { listOf } from '@/engine/base/prose';
import { carriesValues } from '@/engine/catalog/graph/trace';
import { walk } from '@/engine/catalog/graph/walk';
import { isColumn } from '@/engine/catalog/place';
import type { Asset, Column } from '@/engine/catalog/types';
import type { SubjectContext } from './context';
import type { Who } from './key';
import type { Leftover } from './leftovers';
import type { Route } from './routes';

/** A table of loans is cleared by its borrower, and still has their name wherever it was joined in as the guarantor's. */
export function* joinedIntoOthersRows(
  { catalog, links, naming, classifier }: SubjectContext,
  routes: readonly Route[],
  who: Who,
  owned: ReadonlySet<Asset>,
): Iterable<Leftover> {
  const verdicts = routes.flatMap(({ key, verdicts }) =>
    key.level === 'record' ? [] : [...verdicts.values()],
  );
  const mentions = new Set(verdicts.flatMap(({ mentions }) => mentions));
  const owners = new Set(verdicts.map(({ owner }) => owner));

  /** A table may be joined in twice, and then the names say which columns are the other person's. */
  function detailsFrom(people: Asset, table: Asset): Column[] {
    const edges = table.columns
      .flatMap((column) => catalog.edgesInto(column).map(({ from }) => ({ from, column })))
      .filter(({ from, column }) => from.asset === people && classifier.classOf(from) && !owners.has(column));
    const isOwnWord = (word: string, from: Column): boolean =>
      who.words.has(word) || naming.isSynonym(table, word, who.kind) || naming.wordsOf(from).includes(word);
    const named = edges.filter(
      ({ from, column }) => !naming.wordsOf(column).every((word) => isOwnWord(word, from)),
    );
    return (named.length > 0 ? named : edges).map(({ column }) => column);
  }

  const details = [...owned].flatMap((table) =>
    (links.byTable.get(table) ?? [])
      .filter(({ from, to }) => mentions.has(from.column) && owners.has(to.column))
      .flatMap(({ to }) => detailsFrom(to.column.asset, table)),
  );
  const copies = walk(details, (column) =>
    catalog
      .edgesOutOf(column)
      .filter(carriesValues)
      .map(({ to }) => to)
      .filter(isColumn)
      .filter((to) => owned.has(to.asset) && !owners.has(to)),
  );
  for (const [asset, columns] of groupBy([...copies.keys()], (column) => column.asset)) {
    const reason = `${listOf(columns.map(({ name }) => name))} may describe them in rows that are somebody else's.`;
    yield { asset, obstacle: 'shared', reason, columns };
  }
}
