import { mention } from '@/engine/catalog/asset-summary';
import type { Asset, Column } from '@/engine/catalog/types';
import { columnsIn, partsIn } from '@/engine/sql/term';
import type { SubjectContext } from './context';
import type { Who } from './key';
import type { Leftover } from './leftovers';
import { areOtherPeople } from './naming';
import type { Route } from './routes';

const STREET = /^user\.contact\.address(\.street)?$/;
const COMPARISONS = new Set(['=', 'like', 'ilike']);

/** Tables of personal data that are tied to these by something other than a key of theirs. */
export function* neighboursOf(
  context: SubjectContext,
  holders: ReadonlySet<Asset>,
  who: Who,
): Iterable<Leftover> {
  const { links, derivations, personal, classifier, naming } = context;
  const isPersonal = (asset: Asset): boolean =>
    personal.get(asset)?.some(({ column }) => !classifier.classOf(column)?.isOfStaff) ?? false;
  // The classifier sees nobody in a table of households, but a person's row says who lives there.
  const isHomeOf = (holder: Asset, asset: Asset): boolean =>
    naming.listsPeople(holder) &&
    asset.columns.some(({ name }) => STREET.test(naming.tableOf(asset).parser.parse(name)?.category ?? ''));
  for (const holder of holders) {
    if (!mayBeTheirs(context, holder, who)) continue;
    for (const column of holder.columns.filter((one) => derivations.isRoot(one)))
      for (const root of (links.byRoot.get(column) ?? []).flatMap(({ to }) => to.roots)) {
        const { asset } = root;
        if (holders.has(asset) || !mayBeTheirs(context, asset, who)) continue;
        if (!isPersonal(asset) && !isHomeOf(holder, asset)) continue;
        const reason = `Its ${root.name} is tied to ${column.name} of ${mention(holder)}, and nothing shows that those rows are theirs alone.`;
        yield { asset, obstacle: 'shared', reason, columns: [root] };
      }
  }
}

/** Tables that SQL matches with a key of theirs in a way that is no link: through `replace`, JSON or an OR. */
export function* looselyMatched(
  context: SubjectContext,
  routes: readonly Route[],
  who: Who,
): Iterable<Leftover> {
  const { catalog, derivations } = context;
  const isKey = (column: Column): boolean => routes.some(({ key }) => key.isHeldBy(column));
  for (const [table, statements] of catalog.sqlFacts)
    for (const { rowSteps, columnOf } of statements)
      for (const part of rowSteps.flatMap((step) => [...partsIn(step)])) {
        if (part.kind !== 'call' || !COMPARISONS.has(part.name)) continue;
        const [left = [], right = []] = part.args.map((side) =>
          columnsIn(side).flatMap((named) => columnOf(named) ?? []),
        );
        for (const [near, far] of [
          [left, right],
          [right, left],
        ] as const) {
          const key = far.length === 1 && !far.some(isKey) && near.find(isKey);
          if (!key) continue;
          for (const root of far.flatMap((column) => derivations.of(column).roots)) {
            if (!mayBeTheirs(context, root.asset, who)) continue;
            const reason = `${root.name} is matched with ${key.name} of ${mention(key.asset)} in ${table.name}, in a way that a statement cannot repeat.`;
            yield { asset: root.asset, obstacle: 'unlinked', reason, columns: [root] };
          }
        }
      }
}

export function mayBeTheirs({ naming }: SubjectContext, asset: Asset, who: Who): boolean {
  const { subject } = naming.tableOf(asset);
  const listsOthers =
    naming.listsPeople(asset) && naming.kindsOf(asset).every((kind) => areOtherPeople(kind, who.kind));
  return subject !== 'organisations' && subject !== 'things' && !listsOthers;
}
