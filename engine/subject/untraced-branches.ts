import { squash } from '@/engine/base/words';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';

/**
 * A connector may state only the first branch of a union. Returns the upstream tables that may put values of their
 * own in a column with no SQL, although its lineage does not name them.
 */
export function untracedBranchesOf(
  catalog: Catalog,
  column: Column,
  isSameValue: (other: Column) => boolean,
): Asset[] {
  const table = column.asset;
  const sources = catalog.edgesInto(column).map(({ from }) => from);
  const named = new Set(sources.map(({ asset }) => asset));
  const names = new Set([column, ...sources].map(({ name }) => squash(name)));

  function mayBeBranch(upstream: Asset): boolean {
    const namesake = upstream.columns.find(({ name }) => names.has(squash(name)));
    if (namesake && isSameValue(namesake)) return false;
    if (namesake && squash(namesake.name) === 'id') return true;
    // A joined table brings columns of its own, where a branch fills the same ones as the other branches.
    const fed = table.columns
      .map((one) => catalog.edgesInto(one).map(({ from }) => from))
      .filter((inputs) => inputs.some(({ asset }) => asset === upstream));
    return fed.every((inputs) => inputs.some(({ asset }) => named.has(asset))) || fed.some(isUnited);
  }
  const isUnited = (inputs: readonly Column[]): boolean =>
    inputs.some(({ asset }) => named.has(asset)) &&
    new Set(inputs.map(({ name }) => squash(name))).size === 1;

  return upstreamsOf(catalog, table).filter((source) => !named.has(source) && mayBeBranch(source));
}

export function upstreamsOf(catalog: Catalog, table: Asset): Asset[] {
  // A job with several outputs does not say which input goes to which.
  const inputsOf = (job: Asset): readonly Asset[] =>
    catalog.readersOf(job).filter(({ kind }) => kind !== 'job').length === 1 ? catalog.sourcesOf(job) : [];
  return catalog
    .sourcesOf(table)
    .flatMap((source) => (source.kind === 'job' ? inputsOf(source) : source))
    .filter((source) => source.kind === 'dataset' && source !== table);
}
