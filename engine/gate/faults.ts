import { entityTypeOf } from '@/engine/aspects/urn';
import { assetOf } from '@/engine/catalog/place';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { typesOf } from '@/engine/change/column-types';
import { currentColumnsOf } from '@/engine/change/current-columns';
import { grammarOf } from '@/engine/change/diff-schema';
import type { Hit } from '@/engine/change/impact/hit';
import { readingsOf } from '@/engine/change/impact/readings';
import { isSameName } from '@/engine/change/same-name';
import { isContractMet } from '@/engine/change/sites/contract-type';
import { type SiteReading, siteReadingsOf } from '@/engine/change/sites/read-site';
import { classOf } from '@/engine/change/type-class';
import type { Site } from '@/engine/dbt/site';
import { unique, uniqueBy } from '@/engine/util/collections';
import { capitalize, listOf } from '@/engine/util/prose';
import type { Pairing } from './builds';
import { findMissingColumns, hasCertainColumns, missingFrom } from './missing-columns';
import { findUnbuiltColumns } from './unbuilt-columns';
import { findUnreadMentions } from './unread-readers';

/** Something in the head that cannot work, and that no change to a column explains. */
export interface Fault {
  kind: 'missing-column' | 'ambiguous-name' | 'contract-mismatch' | 'seed-header';
  /** What fails, in the head: the table itself, or its site. */
  table: Asset;
  site?: Site;
  /** The column that it is about, and the table that should have it. */
  name: string;
  source?: Asset;
  /** Otherwise it rests on a schema that may be out of date. */
  isCertain: boolean;
  /** The rest of a sentence that opens with what fails. */
  predicate: string;
}

/** The faults that the pull request writes. `hits` are what its changes are already known to reach. */
export function findFaults(pairing: Pairing, hits: readonly Hit[]): Fault[] {
  const { base, head } = pairing;
  const keyOf = (table: Asset, site: Site | undefined, name: string | undefined): string =>
    `${site ? `${site.node} ${site.title} ${site.kind}` : table.urn} ${name?.toLowerCase()}`;
  const known = new Set([
    ...faultsIn(base.own).map(({ table, site, name }) => keyOf(pairing.wholeOf(table), site, name)),
    ...hits
      .filter(({ effect }) => effect === 'hard-break')
      .map(({ at, site, from, name }) => keyOf(assetOf(at), site, site?.column ?? name ?? from?.at.name)),
  ]);
  const keyInBase = ({ table, site, name }: Fault): string =>
    keyOf(pairing.wholeOf(pairing.baseOf(table) ?? table), site, name);
  const reached = new Set(hits.map(({ at }) => assetOf(at)));
  const faults = [
    ...findMissingColumns(pairing),
    ...faultsIn(head.own),
    ...findUnbuiltColumns(pairing),
    ...findUnreadMentions(pairing).filter(
      ({ table }) => !reached.has(pairing.wholeOf(pairing.baseOf(table) ?? table)),
    ),
  ];
  return uniqueBy(faults, keyInBase).filter((fault) => !known.has(keyInBase(fault)));
}

export function describeFault({ site, predicate }: Fault, subject: string): string {
  return `${site ? capitalize(site.title) : subject} ${predicate}`;
}

function faultsIn(catalog: Catalog): Fault[] {
  const sites = unique([...catalog.project.keys()].flatMap(siteReadingsOf(catalog)));
  return [
    ...statementFaults(catalog),
    ...sites.flatMap((reading) =>
      reading.site.kind === 'contract' ? contractFaults(catalog, reading) : nameFaults(catalog, reading),
    ),
  ];
}

/** The names in SQL that mean nothing, or several things. */
function statementFaults(catalog: Catalog): Fault[] {
  const has = (table: Asset, name: string): boolean =>
    currentColumnsOf(catalog, table).some((column) => isSameName(column.name, name));
  return [...catalog.sqlFacts].flatMap(([table, statements]) => {
    // An old query from the log may name a column that has since gone.
    const current = statements.filter(({ holder }) => entityTypeOf(holder) !== 'query');
    return current
      .flatMap(({ missing, ambiguities, fieldReads }) => [
        // A table that has the name was kept from giving it, as by a CTE that leaves it out.
        ...missing.map(({ name, tables }) =>
          missingFrom(
            catalog,
            tables.filter((source) => !has(source, name)),
            name,
          ),
        ),
        ...ambiguities.map(({ name, tables }) => ambiguousAmong(tables, name)),
        ...fieldReads.flatMap(({ column: { asset, name }, path: [field] }) => {
          const isListed = currentColumnsOf(catalog, asset).some((column) =>
            column.name.startsWith(`${name}.`),
          );
          return isListed && !has(asset, `${name}.${field}`)
            ? missingFrom(catalog, [asset], `${name}.${field}`)
            : [];
        }),
      ])
      .map((fault) => ({ ...fault, table }));
  });
}

function nameFaults(catalog: Catalog, { site, owner, needs, ambiguities }: SiteReading): Fault[] {
  const lacks = (table: Asset, name: string): boolean =>
    table.hasSchema && !currentColumnsOf(catalog, table).some((column) => isSameName(column.name, name));
  return [
    ...needs
      .filter(({ name, tables }) => tables.length > 0 && tables.every((table) => lacks(table, name)))
      .map(({ name, tables }) => ({ ...missingFrom(catalog, tables, name), table: owner, site })),
    ...ambiguities.map(({ name, tables }) => ({ ...ambiguousAmong(tables, name), table: owner, site })),
  ];
}

function contractFaults(catalog: Catalog, { site, owner: table }: SiteReading): Fault[] {
  if (!table.hasSchema || readingsOf(catalog).factsOf(table).length === 0) return [];
  const columns = currentColumnsOf(catalog, table).filter(({ name }) => !name.includes('.'));
  const listed = (site.columns ?? []).filter((name) => !name.includes('.'));
  const isCertain = hasCertainColumns(catalog, table);
  const fault = (name: string, predicate: string): Fault => ({
    ...{ kind: 'contract-mismatch', table, site, name, predicate, isCertain },
  });
  const [types, grammar] = [typesOf(catalog), grammarOf(table)];
  const mistyped = columns.flatMap((column): Fault | [] => {
    const [stated, defined] = [types.statedByContract(column), types.defined(column)];
    if (!stated || !defined) return [];
    const [promised, given] = [classOf(stated, grammar), classOf(defined.type, grammar)];
    const isMet = defined.isExact
      ? isContractMet(stated, defined.type, grammar)
      : promised === given || promised === 'unknown';
    const predicate = `states ${stated} for ${column.name}, and the model's SQL makes it ${defined.type}.`;
    return isMet ? [] : { ...fault(column.name, predicate), isCertain: true };
  });
  return [
    ...listed
      .filter((name) => !columns.some((column) => isSameName(column.name, name)))
      .map((name) => fault(name, `lists ${name}, which the model does not select.`)),
    ...columns
      .filter((column) => !listed.some((name) => isSameName(column.name, name)))
      .map(({ name }) => fault(name, `does not list ${name}, which the model selects.`)),
    ...mistyped,
  ];
}

function ambiguousAmong(tables: readonly Asset[], name: string): Omit<Fault, 'table'> {
  const holders = listOf(unique(tables.map((table) => table.name)));
  const predicate = `names ${name} without its table, and more than one has it${holders && `: ${holders}`}.`;
  return { kind: 'ambiguous-name', name, isCertain: true, predicate };
}
