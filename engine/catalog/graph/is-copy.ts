import { squash } from '@/engine/base/words';
import { isColumn } from '@/engine/catalog/place';
import type { Catalog, Edge } from '@/engine/catalog/types';

/** Whether the edge carries the same fact: unchanged, only reformatted, or by assumption. */
export function isCopy(catalog: Catalog, edge: Edge): boolean {
  return edge.kind === 'copy' || edge.isReformatted === true || isAssumedCopy(catalog, edge);
}

/** Few real edges carry an expression, so a column's only source counts as a copy if it keeps its name. */
export function isAssumedCopy(catalog: Catalog, { from, to, kind }: Edge): boolean {
  return (
    kind === 'unknown' && isColumn(to) && keepsName(from.name, to.name) && catalog.edgesInto(to).length === 1
  );
}

/** BI tools respell a name (`First Name`) or put its view in front (`orders.first_name`). */
function keepsName(from: string, to: string): boolean {
  if (from === to) return true;
  const name = squash(from);
  return name !== '' && (name === squash(to) || name === squash(to.slice(to.indexOf('.') + 1)));
}
