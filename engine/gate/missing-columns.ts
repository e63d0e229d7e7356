import { assetOf } from '@/engine/catalog/place';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { unselectedColumnsOf } from '@/engine/change/current-columns';
import { listedSqlOf } from '@/engine/change/impact/listed-sql';
import { readingsOf } from '@/engine/change/impact/readings';
import { walk } from '@/engine/graph/walk';
import { uniqueBy } from '@/engine/util/collections';
import { listOf } from '@/engine/util/prose';
import type { Pairing } from './builds';
import type { Fault } from './faults';

/** A column that a reader's SQL names in the head, and that its table lacks. */
interface MissingColumn {
  reader: Asset;
  source: Asset;
  name: string;
}

/** Those that the pull request writes. One that the base already named is the doing of a drop, or is old. */
export function findMissingColumns(pairing: Pairing): Fault[] {
  const { own: head } = pairing.head;
  const readings = readingsOf(head);
  const unlisted = head.dangling.flatMap(({ from, to }) =>
    from.isMissing && from.column !== null && from.asset !== to.asset
      ? { reader: to.asset, source: from.asset, name: from.column }
      : [],
  );
  const unselected = [...unselectedColumnsOf(head)].flatMap((column) =>
    head
      .edgesOutOf(column)
      .map(({ to }) => ({ reader: assetOf(to), source: column.asset, name: column.name }))
      .filter(({ reader }) => readings.needOf(reader, column) === 'by-name'),
  );
  return uniqueBy(
    [...unlisted, ...unselected],
    ({ reader, source, name }) => `${reader.id} ${source.id} ${name.toLowerCase()}`,
  )
    .filter(
      (missing) =>
        missing.reader.presence === 'live' &&
        readings.factsOf(missing.reader).length > 0 &&
        (listedSqlOf(head, missing.reader)?.fateOfStale(missing.name) ?? 'kept') === 'kept' &&
        !wasNamed(missing, pairing),
    )
    .map(({ reader, source, name }) => ({ ...missingFrom(head, [source], name), table: reader }));
}

/** The fault of naming a column that none of these tables has. With no table, a CTE lacks it. */
export function missingFrom(catalog: Catalog, tables: readonly Asset[], name: string): Omit<Fault, 'table'> {
  const [source, other] = tables;
  const isCertain = tables.every((table) => hasCertainColumns(catalog, table));
  const caveat = isCertain ? '' : ' Unless that schema is out of date, it will fail.';
  const among = tables.length > 0 ? ` (${listOf(tables.map((table) => table.name))})` : '';
  if (!source || other)
    return {
      kind: 'missing-column',
      name,
      isCertain,
      predicate: `names ${name}, which nothing that it reads has${among}.${caveat}`,
    };
  const lack = isCertain ? `${source.name} does not select` : `the schema of ${source.name} lacks`;
  return {
    kind: 'missing-column',
    name,
    source,
    isCertain,
    predicate: `names ${source.name}.${name}, which ${lack}.${caveat}`,
  };
}

function wasNamed({ reader, source, name }: MissingColumn, pairing: Pairing): boolean {
  const { own: base } = pairing.base;
  const [formerReader, formerSource] = [pairing.baseOf(reader), pairing.baseOf(source)];
  if (!formerReader || !formerSource) return false;
  const column = pairing.columnIn(formerSource, name);
  if (column) return base.edgesOutOf(column).some(({ to }) => assetOf(to) === formerReader);
  return readingsOf(base)
    .danglingFrom(formerSource)
    .some(({ from, to }) => to.asset === formerReader && from.column?.toLowerCase() === name.toLowerCase());
}

/** SQL that names every output leaves no doubt, nor does a seed's file. A listed schema may only be out of date. */
export function hasCertainColumns(catalog: Catalog, table: Asset): boolean {
  const readings = readingsOf(catalog);
  const outputsOf = (asset: Asset) => readings.factsOf(asset).flatMap((statement) => statement.outputs);
  const starred = walk([table], (asset) =>
    outputsOf(asset).flatMap((output) => output.starred().map(assetOf)),
  );
  return [...starred.keys()].every((asset) => {
    // A macro's list may have been compiled against an older table.
    if (listedSqlOf(catalog, asset)) return false;
    return catalog.project.get(asset)?.header !== undefined || asset.hasSelectedColumns === true;
  });
}
