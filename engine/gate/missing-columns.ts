import { assetOf } from '@/engine/catalog/place';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { readingsOf } from '@/engine/change/impact/readings';
import { uniqueBy } from '@/engine/util/collections';
import type { Pairing } from './builds';
import { unselectedColumnsOf } from './current-columns';

/** A column that a reader's SQL names in the head, and that its table lacks. */
export interface MissingColumn {
  reader: Asset;
  source: Asset;
  name: string;
}

/** Those that the pull request writes. One that the base already named is the doing of a drop, or is old. */
export function findMissingColumns(pairing: Pairing): MissingColumn[] {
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
  ).filter(
    (missing) =>
      missing.reader.presence === 'live' &&
      readings.factsOf(missing.reader).length > 0 &&
      !wasNamed(missing, pairing),
  );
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

/** SQL that names every output leaves no doubt. A listed schema may only be out of date. */
export function hasCertainColumns(catalog: Catalog, table: Asset): boolean {
  const readings = readingsOf(catalog);
  const outputs = readings.factsOf(table).flatMap((statement) => statement.outputs);
  return (
    table.subtype === 'Model' &&
    table.customProperties.read_from !== undefined &&
    !readings.whyUnparsed(table) &&
    outputs.length > 0 &&
    outputs.every((output) => output.starred().length === 0)
  );
}
