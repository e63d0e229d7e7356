import { unique } from '@/engine/base/collections';
import { squash } from '@/engine/base/words';
import type { Asset, Column } from '@/engine/catalog/types';
import type { SubjectContext } from './context';
import type { Link } from './links';
import type { Route } from './routes';
import { isEncoded } from './steps';

/** A part of a key that tells apart the versions of one row, and not the rows of two people. */
const VERSION = /^(row)?(version|revision)|(valid|effective)(from|to)$/;

/** The columns that are declared to make one key with that of a route, such as the shop beside an invoice's number. */
export function otherPartsOf(context: SubjectContext, { key, home }: Route): Column[] {
  const { derivations, naming, classifier } = context;
  // An address is one person's in whichever shop it is used.
  if (key.level === 'identifier') return [];
  const column = home ?? key.origin;
  const parts = unique([column, ...derivations.of(column).roots])
    // A customer's key is whole in `customer_products`, although it is half of that table's.
    .filter(({ asset }) => key.level === 'record' || naming.listsPeople(asset))
    .flatMap((own) =>
      own.isKey
        ? own.asset.columns.filter((other) => other.isKey && other !== own)
        : linkedBeside(context, own, 'foreign-key').filter((other) => !classifier.identifies(other)),
    );
  return parts.filter(({ type, name }) => type !== 'date' && !VERSION.test(squash(name)));
}

/** Where a record's key is not declared, the columns that SQL joins by along with it. They may be parts of it. */
export function likelyPartsOf(context: SubjectContext, route: Route): Column[] {
  const { key, home, isUnique } = route;
  const isUndeclared =
    home && key.level === 'record' && !isUnique && otherPartsOf(context, route).length === 0;
  return isUndeclared ? linkedBeside(context, home, 'join') : [];
}

/** The other columns of its table that are tied to the same table as this one, by keys or in the same SQL. */
function linkedBeside({ links }: SubjectContext, column: Column, kind: Link['kind']): Column[] {
  const linksOf = (one: Column): Link[] =>
    (links.byRoot.get(one) ?? []).filter(
      (link) => link.kind === kind && link.leadsTo !== 'parent' && link.to.column.asset !== one.asset,
    );
  const own = linksOf(column);
  const isBeside = ({ table, to }: Link): boolean =>
    own.some((link) => link.table === table && link.to.column.asset === to.column.asset);
  return column.asset.columns.filter((other) => other !== column && linksOf(other).some(isBeside));
}

/** The one column of a table that holds a part of a key, unencoded. A name will do, since a part only narrows a match. */
export function counterpartOf(
  { derivations, links }: SubjectContext,
  part: Column,
  table: Asset,
): Column | undefined {
  if (part.asset === table) return part;
  const { roots } = derivations.of(part);
  const tied = new Set([
    ...roots,
    ...roots.flatMap((root) => links.byRoot.get(root) ?? []).flatMap(({ to }) => to.roots),
  ]);
  const plain = table.columns.filter((column) => !isEncoded(derivations.of(column).steps));
  const holders = plain.filter((column) => derivations.of(column).roots.every((root) => tied.has(root)));
  const found = holders.length > 0 ? holders : plain.filter(({ name }) => squash(name) === squash(part.name));
  return found.length === 1 ? found[0] : undefined;
}
