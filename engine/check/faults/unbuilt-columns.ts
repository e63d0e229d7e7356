import { unique } from '@/engine/base/collections';
import { assetOf } from '@/engine/catalog/place';
import type { Asset, Column } from '@/engine/catalog/types';
import { currentColumnsOf, isSameName } from '@/engine/change/current-columns';
import { readingsOf } from '@/engine/change/impact/readings';
import { hasUse, siteReadingsOf } from '@/engine/change/sites/read-site';
import type { Pairing } from '../builds';
import type { Fault } from './fault';

/** dbt keeps the table of a seed, a snapshot and an incremental model. What needs a column that the table lacks then fails. */
export function findUnbuiltColumns(pairing: Pairing): Fault[] {
  const { base, head } = pairing;
  return [...head.own.project].flatMap(([table, { header, digest, isRecreated, addedColumns }]): Fault[] => {
    const former = pairing.baseOf(table);
    if (
      !former?.hasSchema ||
      !/^(seed|table|incremental|snapshot)$/.test(String(former.customProperties.materialization))
    )
      return [];
    const [before, after] = [currentColumnsOf(base.own, former), currentColumnsOf(head.own, table)];
    const lackedBy = (others: Column[]) => (column: Column) =>
      !column.name.includes('.') && !others.some(({ name }) => isSameName(name, column.name));
    const added = after.filter(lackedBy(before));
    const own = table.subtype === 'Snapshot' && added.find(({ name }) => addedColumns?.includes(name));
    if (own) {
      const predicate = `keeps its history in ${own.name}, which the table that exists lacks. Add the column to it first.`;
      return [{ kind: 'missing-column', table, name: own.name, isCertain: true, predicate }];
    }
    if (!header) return added.flatMap((column) => readersOfUnbuilt(pairing, column));

    const [changed] = [...before.filter(lackedBy(after)), ...added];
    if (!changed || isRecreated || digest === base.own.project.get(former)?.digest) return [];
    const predicate =
      'has another header, and `dbt seed` fails on the table that exists. Run it with `--full-refresh`, or set `full_refresh: true`.';
    return [{ kind: 'seed-header', table, name: changed.name, isCertain: true, predicate }];
  });
}

function readersOfUnbuilt({ head: { own: catalog } }: Pairing, column: Column): Fault[] {
  const { asset: source, name } = column;
  const sites = siteReadingsOf(catalog)(source);
  const isIgnored = sites.some(({ site }) => site.kind === 'schema-change-ignored');
  const fault = (table: Asset, why: string): Fault => ({
    ...{ kind: 'missing-column', table, name, source, isCertain: true },
    predicate: `names ${source.name}.${name}, which the table that exists lacks. ${why}`,
  });
  const ignoring = 'Its on_schema_change is ignore, so only a full refresh adds the column.';
  const readers = unique(catalog.edgesOutOf(column).map(({ to }) => assetOf(to))).filter(
    (reader) => isIgnored && reader !== source && readingsOf(catalog).needOf(reader, column) !== 'not-needed',
  );
  return [
    ...readers.map((reader) => fault(reader, ignoring)),
    ...sites
      .filter((reading) => reading.site.kind !== 'contract' && hasUse(reading, source, name, 'needed'))
      .flatMap(({ site, owner }) => {
        // The model's query runs before dbt alters its table.
        if (site.kind === 'incremental-branch' && owner === source)
          return { ...fault(owner, 'It fails until a full refresh.'), site };
        // A snapshot finds its old rows by their key.
        if (source.subtype === 'Snapshot' && site.id === `${site.node} unique_key`)
          return { ...fault(owner, 'Add the column to it, and fill it, first.'), site };
        return isIgnored ? { ...fault(owner, ignoring), site } : [];
      }),
  ];
}
