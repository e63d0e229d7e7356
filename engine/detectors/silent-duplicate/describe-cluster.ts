import { count, listOf } from '@/engine/base/prose';
import { platformName } from '@/engine/catalog/platforms';
import type { Asset } from '@/engine/catalog/types';
import { ownColumnsOf } from '@/engine/change/diff-schema';
import { fullName } from '@/engine/detectors/repair-notes';
import { type Cluster, mayBeReplicated } from './clusters';
import { columnsOnlyIn } from './repair';

export function describeCluster(cluster: Cluster): { title: string; summary: string; remedy: string } {
  const { reason, forcedBy } = cluster;
  const keeper = cluster.keeper.asset;
  const copies = cluster.copies.map(({ asset }) => asset);
  const nameOf = (table: Asset): string => shortName(table, [keeper, ...copies]);
  const isPair = copies.length === 1;

  const subject = isPair
    ? `${nameOf(cluster.copies[0].asset)} looks like a copy`
    : `${count(copies.length, 'table')} look like copies`;
  const title = `${subject} of ${nameOf(keeper)}`;
  const names = listOf(copies.map(fullName));
  const likeness = forcedBy
    ? `${names} duplicates ${fullName(keeper)}, by an exception in the policy: “${forcedBy}”.`
    : `${names} ${isPair ? 'has' : 'have'} ${describeOverlap(copies, keeper)} ${fullName(keeper)}, and no lineage joins them.`;
  if (mayBeReplicated(cluster)) {
    return {
      title,
      summary: `${likeness} One may be replicated from another.`,
      remedy: 'Record the lineage between them, or deprecate what is not needed.',
    };
  }
  const verdict = reason
    ? `${nameOf(keeper)} looks like the one to keep, since it ${reason}.`
    : 'Nothing shows which is the original.';
  return {
    title,
    summary: `${likeness} ${verdict}`,
    remedy: isPair
      ? 'Point the assets that read the copy at the table you keep, then deprecate the copy. If both are needed, record the lineage between them.'
      : 'Point the assets that read the copies at the table you keep, then deprecate the copies. If a copy is needed, record its lineage.',
  };
}

/** Its name, with its schema or platform where another of the tables has that name too. */
function shortName(table: Asset, tables: readonly Asset[]): string {
  const spellings = [
    ({ name }: Asset) => name,
    ({ qualifiedName }: Asset) => qualifiedName.split('.').slice(-2).join('.'),
    ({ platform, name }: Asset) => `${platformName(platform)} ${name}`,
  ];
  const isUnique = (spell: (asset: Asset) => string): boolean =>
    tables.every((other) => other === table || spell(other).toLowerCase() !== spell(table).toLowerCase());
  return (spellings.find(isUnique) ?? fullName)(table);
}

function describeOverlap(copies: readonly Asset[], keeper: Asset): string {
  const { length } = ownColumnsOf(keeper);
  const fewest = copies.reduce(
    (least, copy) => Math.min(least, length - columnsOnlyIn(keeper, copy).length),
    length,
  );
  if (fewest === length) return `all ${length} columns of`;
  return `${copies.length > 1 ? 'at least ' : ''}${fewest} of the ${length} columns of`;
}

export function describeDifference(table: Asset, keeper: Asset): string {
  const [added, lacking] = [columnsOnlyIn(table, keeper), columnsOnlyIn(keeper, table)];
  return `${added.length > 0 ? ` It adds ${listOf(added)}.` : ''}${lacking.length > 0 ? ` It lacks ${listOf(lacking)}.` : ''}`;
}
