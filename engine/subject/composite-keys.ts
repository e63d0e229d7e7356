import { unique } from '@/engine/base/collections';
import { squash } from '@/engine/base/words';
import type { Asset, Column } from '@/engine/catalog/types';
import type { SubjectContext } from './context';
import type { Key } from './key';
import type { Link } from './links';
import { isEncoded } from './steps';

/** A part of a key that tells apart the versions of one row, and not the rows of two people. */
const VERSION = /^(row)?(version|revision)|(valid|effective)(from|to)$/;
/** An address is one person's in whichever shop it is used. A user name or a patient's number need not be. */
const UNIVERSAL = /^user\.(contact|government_id)/;

/** The other columns that make one key with a column, such as the shop beside an invoice's number. */
export interface KeyParts {
  declared: readonly Column[];
  /** Where no key is declared, those that SQL joins by along with it. */
  likely: readonly Column[];
}

export const WHOLE_KEY: KeyParts = { declared: [], likely: [] };

export function isPrimaryKey(column: Column): boolean {
  return column.isKey && !isPartOfKey(column);
}

/** By its table's primary key, or by dbt's `unique` test on it or on a whole copy of it. */
export function isDeclaredUnique(
  { catalog, derivations, mirrorsOf }: SubjectContext,
  column: Column,
): boolean {
  const isTested = ({ asset, name }: Column): boolean =>
    (catalog.project.get(asset)?.uniqueColumns ?? []).some((one) => squash(one) === squash(name)) &&
    mirrorsOf(column.asset).includes(asset);
  return isPrimaryKey(column) || derivations.holdersOf(column).some(isTested);
}

export function isPartOfKey(column: Column): boolean {
  return column.isKey && column.asset.columns.some((other) => other.isKey && other !== column);
}

export function partsOf(context: SubjectContext, key: Key): KeyParts {
  const { classifier } = context;
  if (UNIVERSAL.test(classifier.classOf(key.origin)?.category ?? '')) return WHOLE_KEY;
  const homes = homesOf(context, key);
  const isPart = ({ type, name }: Column): boolean => type !== 'date' && !VERSION.test(squash(name));
  const beside = (own: Column, kind: Link['kind']): Column[] =>
    own.asset.columns.filter(
      (other) =>
        other !== own &&
        isPart(other) &&
        classifier.identityOf(other) !== 'identifier' &&
        linksOf(context, own, kind).some((link) => goesWith(context, link, other)),
    );
  const declared = homes.flatMap((own) =>
    own.isKey
      ? own.asset.columns.filter((other) => other.isKey && other !== own && isPart(other))
      : beside(own, 'foreign-key').filter(
          (other) => !classifier.identifies(other) || context.naming.mayBeOrganisation(other),
        ),
  );
  const isUndeclared =
    declared.length === 0 && !homes.some((own) => own.isKey || isDeclaredUnique(context, own));
  return { declared, likely: isUndeclared ? homes.flatMap((own) => beside(own, 'join')) : [] };
}

/** The key's columns in the tables whose rows it numbers. In `customer_products` it is half of another key. */
export function homesOf({ derivations, naming }: SubjectContext, key: Key): Column[] {
  const own = unique([key.origin, ...derivations.of(key.origin).roots]).filter(
    (column) => key.level === 'record' || naming.listsPeople(column.asset) || naming.isOwnKey(column),
  );
  if (own.length > 0) return own;
  return [...key.roots.keys()].filter((root) => naming.listsPeople(root.asset) && naming.isOwnKey(root));
}

/** Whether SQL never ties this column to the key without the part, so that nothing shows it to be a key alone. */
export function isAlwaysJoinedWith(context: SubjectContext, key: Key, column: Column, part: Column): boolean {
  return context.derivations.of(column).roots.some((root) => {
    const ties = (context.links.byRoot.get(root) ?? []).filter(
      ({ from, to }) => from.column.asset !== to.column.asset && key.isHeldBy(to.column),
    );
    const own = counterpartOf(context, part, root.asset);
    return own !== undefined && ties.length > 0 && ties.every((link) => goesWith(context, link, own));
  });
}

function linksOf({ links }: SubjectContext, column: Column, kind: Link['kind']): Link[] {
  return (links.byRoot.get(column) ?? []).filter(
    (link) => link.kind === kind && link.leadsTo !== 'parent' && link.to.column.asset !== column.asset,
  );
}

/** Whether another column is tied to the same table as a link leads to, by a key or in the same SQL. */
function goesWith({ links, derivations }: SubjectContext, { kind, table, to }: Link, other: Column): boolean {
  return (derivations.isRoot(other) ? (links.byRoot.get(other) ?? []) : []).some(
    (link) => link.kind === kind && link.table === table && link.to.column.asset === to.column.asset,
  );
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
