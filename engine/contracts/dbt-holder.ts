import { compareText } from '@/engine/base/collections';
import { isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import type { Case } from './draft';

/** The dbt model on which a contract would see a change. */
export interface Holder {
  asset: Asset;
  name: string;
  version: string | null;
  /** `own` builds the table, `reader` passes the change on, and `none` is a model that does not exist yet. */
  relation: 'own' | 'reader' | 'none';
}

/** dbt enforces contracts on models only, so for a source or a seed it goes on the model that copies it. */
export function holderOf(subject: Case, catalog: Catalog): Holder {
  const { table, column } = subject;
  const own = modelOf(table);
  if (own) return { ...own, relation: 'own' };
  const [reader] = (column ? copiersOf(column, catalog) : starReadersOf(table, catalog))
    .filter(({ presence, hasSchema }) => presence === 'live' && hasSchema)
    .flatMap((asset) => modelOf(asset) ?? [])
    .sort((a, b) => a.asset.columns.length - b.asset.columns.length || compareText(a.name, b.name));
  if (reader) return { ...reader, relation: 'reader' };
  const name = `stg_${table.name.toLowerCase().replace(/\W+/g, '_')}`;
  return { asset: table, name, version: null, relation: 'none' };
}

function modelOf(asset: Asset): Omit<Holder, 'relation'> | null {
  const id = String(asset.customProperties.dbt_unique_id);
  const [, name, version = null] = /^model\.[^.]+\.(.+?)(?:\.v([\w.]+))?$/.exec(id) ?? [];
  return name ? { asset, name, version } : null;
}

function copiersOf(column: Column, catalog: Catalog): Asset[] {
  return catalog
    .edgesOutOf(column)
    .flatMap(({ to, kind }) => (kind === 'copy' && isColumn(to) ? [to.asset] : []));
}

function starReadersOf(table: Asset, catalog: Catalog): Asset[] {
  const isStarred = (to: Column): boolean =>
    (catalog.sqlFacts.get(to.asset) ?? []).some(({ outputs }) =>
      outputs.some(({ column, arrives }) => column === to && arrives === 'through-star'),
    );
  return table.columns
    .flatMap(catalog.edgesOutOf)
    .flatMap(({ to, kind }) => (kind === 'copy' && isColumn(to) && isStarred(to) ? [to.asset] : []));
}
