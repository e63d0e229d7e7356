import type { Asset, Catalog } from '@/engine/catalog/types';
import { hasColumn, isSameName } from '@/engine/change/current-columns';
import { readingsOf } from '@/engine/change/impact/readings';

/** Whether a reader still writes a name that the table has lost, so that it fails or falls to an outer query. */
export function stillNames(catalog: Catalog, reader: Asset, table: Asset, name: string): boolean {
  const isField = (path: string): boolean => `${path}.`.toLowerCase().startsWith(`${name}.`.toLowerCase());
  return readingsOf(catalog)
    .factsOf(reader)
    .some(
      ({ missing, bareNames, fieldReads }) =>
        missing.some((lost) => isSameName(lost.name, name) && lost.tables.includes(table)) ||
        fieldReads.some(
          ({ column, path }) => column.asset === table && isField([column.name, ...path].join('.')),
        ) ||
        bareNames.some(
          (bare) =>
            isSameName(bare.name, name) &&
            bare.rivals.some((rival) => rival.table === table && rival.effect === 'captured'),
        ),
    );
}

/** Whether a name that the table has gained still clashes with another in the reader. */
export function stillClashes(
  catalog: Catalog,
  reader: Asset,
  table: Asset,
  name: string,
  isEdited: boolean,
): boolean {
  const statements = readingsOf(catalog).factsOf(reader);
  const isShown = statements.some(
    ({ ambiguities, outputs }) =>
      ambiguities.some((ambiguity) => isSameName(ambiguity.name, name)) ||
      outputs.filter(({ column }) => isSameName(column.name, name)).length > 1,
  );
  // A column that moves from one of its tables to another leaves nothing to clash with.
  const holders = catalog.sourcesOf(reader).filter((source) => hasColumn(catalog, source, name));
  return isShown || (!isEdited && holders.includes(table) && holders.length > 1);
}
