import { count, listOf } from '@/engine/base/prose';
import { mention } from '@/engine/catalog/asset-summary';
import { isCopy } from '@/engine/catalog/graph/is-copy';
import { carriesValues } from '@/engine/catalog/graph/trace';
import { walk } from '@/engine/catalog/graph/walk';
import type { Asset, Column } from '@/engine/catalog/types';
import type { Unread } from '@/engine/privacy/unread-tables';
import type { SubjectContext } from './context';
import type { Who } from './key';
import type { Leftover } from './leftovers';
import { areOtherPeople } from './naming';
import { mayBeTheirs } from './neighbours';

/** Tables with the personal data of people who are not plainly of another kind. */
export function* strangersLike(
  { personal, naming, classifier }: SubjectContext,
  who: Who,
): Iterable<Leftover> {
  for (const [asset, all] of personal) {
    const identifying = all.filter(({ column }) => classifier.identifies(column));
    const entries =
      identifying.length > 0
        ? identifying
        : all.filter(({ column }) => !classifier.classOf(column)?.isOfStaff);
    const sources =
      identifying.length > 0
        ? []
        : entries.flatMap(({ column }) => classifier.classOf(column)?.witness.asset ?? []);
    const kinds = [
      ...[asset, ...sources].flatMap((table) => naming.kindsOf(table)),
      ...entries.flatMap(({ person }) => person ?? []),
    ];
    const isOurs = kinds.length === 0 || kinds.some((kind) => !areOtherPeople(kind, who.kind));
    const isListing = ['organisations', 'things'].includes(naming.tableOf(asset).subject ?? '');
    if (entries.length === 0 || !isOurs || (isListing && entries.every(({ role }) => role !== 'key')))
      continue;
    const columns = entries.map(({ column }) => column);
    const names = listOf(columns.map(({ name }) => name));
    // Where only a label says so, the label may be the mistake.
    const [first] = entries;
    const basis = first?.category === 'user' ? ` The evidence: ${first.evidence()}.` : '';
    const reason =
      identifying.length > 0
        ? `It identifies people by ${names}, and nothing links that to them.`
        : `It holds personal data in ${names}, and no key says whose.${basis}`;
    yield { asset, obstacle: 'unlinked', reason, columns };
  }
}

/** Where the personal columns of these tables come from. An import's `col_7` has no telling name until it is copied. */
export function* originalsOf(
  context: SubjectContext,
  holders: readonly Asset[],
  who: Who,
): Iterable<Leftover> {
  const { catalog, classifier, personal } = context;
  const starts = holders
    .flatMap((asset) => personal.get(asset) ?? [])
    .map(({ column }) => column)
    .filter((column) => !classifier.classOf(column)?.isOfStaff);
  const sourcesOf = (column: Column): Column[] => {
    const edges = catalog.edgesInto(column).filter(carriesValues);
    return edges
      .filter(
        (edge) =>
          isCopy(catalog, edge) || edges.length === 1 || classifier.identityOf(column) === 'identifier',
      )
      .map(({ from }) => from)
      .filter((from) => classifier.isRooted(from) && mayBeTheirs(context, from.asset, who));
  };
  for (const [column, filled] of walk(starts, sourcesOf))
    if (filled) {
      const reason = `${column.name} goes into ${filled.name} of ${mention(filled.asset)}, and no key says whose it is.`;
      yield { asset: column.asset, obstacle: 'unlinked', reason, columns: [column] };
    }
}

/** Of the tables that a plan does not list, those where data enters and that are not plainly about something else. */
export function unexplainedSources(context: SubjectContext, who: Who, unlisted: readonly Asset[]): Unread[] {
  const { catalog, naming, classifier } = context;
  const entersThere = (column: Column): boolean =>
    !catalog.sqlFacts.has(column.asset) &&
    catalog.edgesInto(column).length === 0 &&
    !classifier.isDeclined(column);
  const mayHoldAnything = ({ name, type, asset }: Column): boolean =>
    type === 'nested' ||
    Boolean(naming.tableOf(asset).parser.parse(name)?.category.startsWith('user.content'));
  const mayHoldThem = (column: Column): boolean =>
    mayBeTheirs(context, column.asset, who) ||
    mayHoldAnything(column) ||
    (!naming.listsPeople(column.asset) && classifier.identifies(column));
  const assets = unlisted.filter(
    ({ hasSchema, columns }) =>
      hasSchema && columns.some((column) => entersThere(column) && mayHoldThem(column)),
  );
  const reason = `No key or name ties ${count(assets.length, 'other source table')} to them. Lineament reads no values, so their data could be there under a name that does not say so.`;
  return assets.length > 0 ? [{ reason, assets }] : [];
}
