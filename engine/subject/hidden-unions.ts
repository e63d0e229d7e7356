import { listOf } from '@/engine/base/prose';
import { squash } from '@/engine/base/words';
import { mention } from '@/engine/catalog/asset-summary';
import type { Asset, Column } from '@/engine/catalog/types';
import type { SubjectContext } from './context';
import { FIT, type Key, type Who } from './key';
import { upstreamsOf } from './untraced-branches';

/** What a union adds to tell its branches apart. */
const BRANCH_LABEL = /^(dbt)?source(system|relation|table)$|^(party|entity)type$/;

/**
 * With no SQL, only a connector says that a column is a copy of the key, and it may have left out a branch of a
 * union. Returns why other rows may have the same value, unless names and keys bear the connector out.
 */
export function doubtOfLineage(context: SubjectContext, key: Key, who: Who, column: Column): string | null {
  const { catalog, derivations, links, naming } = context;
  const table = column.asset;
  const { sources } = derivations.of(column);
  const [source] = sources;
  const isStart = column === key.origin;
  // An email address is one person's in whichever branch it is.
  if (!source || isStart || key.level === 'identifier' || catalog.sqlFacts.has(table)) return null;

  const upstreams = upstreamsOf(catalog, table);
  const isJoined = (other: Asset): boolean =>
    key.holders.has(other) ||
    other.columns
      .flatMap((one) => derivations.of(one).roots)
      .flatMap((root) => links.byRoot.get(root) ?? [])
      .flatMap(({ to }) => to.roots.flatMap((root) => derivations.holdersOf(root)))
      .some(({ asset }) => asset !== other && upstreams.includes(asset));
  const hasSuchKey = (other: Asset): boolean =>
    naming.listsPeople(other) || other.columns.some(({ name }) => squash(name) === squash(column.name));
  const isNamedSo =
    (naming.wordsOf(column).length > 0 && key.fitOf(column) > FIT.none) ||
    naming
      .tableOf(table)
      .words.some((word) => who.words.has(word) || word === naming.tableOf(source.asset).head);

  const others = upstreams.filter((other) => !isJoined(other) && (!isNamedSo || hasSuchKey(other)));
  const label = table.columns.find(
    (one) => catalog.edgesInto(one).length === 0 && BRANCH_LABEL.test(squash(one.name)),
  );
  const sign =
    (others.length > 0 && `also reads ${listOf(others.map(({ name }) => name))}`) ||
    (label && `has a ${label.name}`) ||
    (!isNamedSo && naming.isOwnKey(column) && 'is named after something else');
  return sign
    ? `${column.name} comes from ${mention(source.asset)}, but the table ${sign}. With no SQL to say how it is made, it may be a union in which other rows have the same ${column.name}.`
    : null;
}
