import { uniqueBy } from '@/engine/base/collections';
import { listOf } from '@/engine/base/prose';
import { mention } from '@/engine/catalog/asset-summary';
import { dependentsOf } from '@/engine/catalog/graph/reach';
import type { Column } from '@/engine/catalog/types';
import { isPartOfKey, isPrimaryKey } from './composite-keys';
import type { SubjectContext } from './context';
import { pointsToOnePerson, type Route } from './routes';

const MAX_SUGGESTED = 8;

/** Whether one value of the column is one person. */
export function canStartFrom({ classifier, naming }: SubjectContext, column: Column): boolean {
  const found = classifier.classOf(column);
  if (found && found.category !== 'user')
    return (
      found.form !== 'coarse' && (found.category === 'user.unique_id' || pointsToOnePerson(found.category))
    );
  return naming.listsPeople(column.asset) && (isPrimaryKey(column) || naming.isOwnKey(column));
}

export function explainRefusal(context: SubjectContext, start: Column): string {
  const others = start.asset.columns
    .filter((column) => canStartFrom(context, column))
    .map(({ name }) => name);
  const hint = others.length > 0 ? ` In this table, ${listOf(others)} would do.` : '';
  return `${start.name} in ${mention(start.asset)} is not known to identify one person, so a statement could match other people.${hint} If it is a person's key, correct its class to user.unique_id.`;
}

/** Why one value of the start may be several people after all. */
export function doubtsAbout(
  { derivations, classifier }: SubjectContext,
  { key, ambiguity }: Route,
): string[] {
  const start = key.origin;
  const partial = [start, ...derivations.of(start).roots].find(isPartOfKey);
  const isPhone = classifier.classOf(start)?.category === 'user.contact.phone_number';
  const shared = isPhone
    ? `A household may share one ${start.name}`
    : `SQL joins by ${start.name} together with ${listOf(ambiguity?.tellers.map(({ name }) => name) ?? [])}, so several people may have the same one`;
  return [
    partial &&
      `${partial.name} is only a part of the primary key of ${mention(partial.asset)}, so several people may have the same one.`,
    ambiguity
      ? `${shared}. Unless exactly one person in ${mention(ambiguity.home.asset)} has it, the statements find and delete nothing. Start from an email address then.`
      : isPhone &&
        `${shared}, and nothing in this table tells its members apart. Check the rows that it finds.`,
  ].filter((doubt) => typeof doubt === 'string');
}

/** A key and an identifier of each table that lists people: sources first, and of those the ones that feed the most. */
export function suggestStarts(context: SubjectContext): Column[] {
  const { catalog, naming, derivations, personal } = context;
  const tables = [...personal.keys()]
    .filter((asset) => asset.kind === 'dataset' && naming.listsPeople(asset))
    .flatMap((asset) => {
      const usable = asset.columns.filter((column) => canStartFrom(context, column));
      const email = usable.find(
        (column) =>
          context.classifier.classOf(column)?.category === 'user.contact.email' &&
          naming.wordsOf(column).every((word) => word === naming.tableOf(asset).head),
      );
      return [usable.find((column) => naming.isOwnKey(column)), email].flatMap((column) => column ?? []);
    })
    .sort((a, b) => (derivations.order.get(a.asset) ?? 0) - (derivations.order.get(b.asset) ?? 0));
  const reachOf = (column: Column): number =>
    dependentsOf(catalog, [derivations.of(column).roots[0] ?? column]).length;
  return uniqueBy(tables, (column) => derivations.of(column).roots[0])
    .map((column) => ({ column, reach: reachOf(column) }))
    .sort((a, b) => b.reach - a.reach)
    .slice(0, MAX_SUGGESTED)
    .map(({ column }) => column);
}
