import { lookupOf } from '@/engine/catalog/column-lookup';
import { asWritten } from '@/engine/catalog/dbt/as-written';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import { disturbanceOf } from './disturbance';
import type { ChangeReview } from './review';

/** Only a `pending` change can be reviewed. An `obsolete` one was not made, and no longer fits its table. */
export type ChangeProgress = 'pending' | 'made' | 'obsolete';

export type ReviewedChange = Pick<ChangeReview, 'subject' | 'change'>;

/** Whether the catalog shows a change that was proposed earlier. It cannot show a new meaning. */
export function progressOf(stored: Catalog, { subject, change }: ReviewedChange): ChangeProgress {
  const catalog = asWritten(stored);
  const table = catalog.byUrn.get(subject.asset);
  if (!table || table.presence === 'removed') return 'obsolete';
  const name = subject.column ?? '';
  const column = lookupOf(table).find(name);
  if (change.kind === 'add') return column ? 'made' : 'pending';

  if (change.kind === 'rename') {
    const renamed = lookupOf(table).find(change.to);
    if (!renamed) return column ? 'pending' : 'obsolete';
    // A rename that changes only the case finds one column by both names.
    if (renamed === column) return column.name === change.to ? 'made' : 'pending';
    return lacks(table, name) ? 'made' : 'obsolete';
  }
  if (!column) return change.kind === 'drop' && lacks(table, name) ? 'made' : 'obsolete';
  return change.kind === 'retype' && hasType(catalog, column, change.to) ? 'made' : 'pending';
}

/** A table that has lost its schema proves nothing. */
function lacks({ hasSchema, columns }: Asset, name: string): boolean {
  return hasSchema && columns.every((column) => column.name.toLowerCase() !== name.toLowerCase());
}

function hasType(catalog: Catalog, column: Column, to: string): boolean {
  const disturbance = disturbanceOf(catalog, column, { kind: 'retype', to });
  return disturbance.kind === 'widened' && disturbance.columns.length === 0;
}
