import { unique } from '@/engine/base/collections';
import type { Site } from '@/engine/catalog/dbt/site';
import type { Catalog, Column } from '@/engine/catalog/types';
import { typesOf } from '@/engine/change/column-types';
import { currentColumnsOf, hasColumn, isSameName } from '@/engine/change/current-columns';
import { grammarOf } from '@/engine/change/diff-schema';
import { readingsOf } from '@/engine/change/impact/readings';
import { isContractMet } from '@/engine/change/sites/contract-type';
import { type SiteReading, siteReadingsOf } from '@/engine/change/sites/read-site';
import { classOf } from '@/engine/change/type-class';
import { ambiguousAmong, doubtful, type Fault, hasCertainColumns, invalid, missingFrom } from './fault';

type Flaw = Omit<Fault, 'table' | 'site'>;

/** The tests, hooks, contracts and other sites of a project that do not fit its tables. */
export function findSiteFaults(catalog: Catalog): Fault[] {
  return unique([...catalog.project.keys()].flatMap(siteReadingsOf(catalog))).flatMap((reading) => {
    const { site, owner: table } = reading;
    const flaws =
      site.kind === 'contract'
        ? contractFlaws(catalog, reading)
        : [
            ...nameFlaws(catalog, reading),
            ...inputFlaws(catalog, reading),
            ...reading.flaws.map(invalid),
            ...reading.doubts.map(doubtful),
          ];
    return flaws.map((flaw) => ({ ...flaw, table, site }));
  });
}

function nameFlaws(catalog: Catalog, { uses }: SiteReading): Flaw[] {
  return uses.flatMap(({ how, name, tables }) => {
    if (how === 'ambiguous') return ambiguousAmong(tables, name);
    const isLacking =
      tables.length > 0 && tables.every((table) => table.hasSchema && !hasColumn(catalog, table, name));
    return how === 'needed' && isLacking ? missingFrom(catalog, tables, name) : [];
  });
}

/** A site that is not given something, and a unit test whose SQL stands in for a table without all that is read of it. */
function inputFlaws(catalog: Catalog, { site, owner, outputs }: SiteReading): Flaw[] {
  const flaw = (name: string, predicate: string): Flaw => ({
    kind: 'missing-input',
    name,
    predicate,
    isCertain: true,
  });
  const replaced = catalog.byUrn.get(site.replaces ?? '');
  const read = readingsOf(catalog)
    .factsOf(owner)
    .flatMap(({ references }) =>
      references.flatMap(({ column, span }) => (span && column.asset === replaced ? column.name : [])),
    );
  return [
    ...(site.lacks ?? []).map((name) => flaw(name, describeLack(site, name))),
    ...read
      .filter((name) => outputs && !outputs.some((output) => isSameName(output, name)))
      .map((name) => flaw(name, `gives ${replaced?.name} as SQL without ${name}, which its model reads.`)),
  ];
}

function describeLack({ kind }: Site, name: string): string {
  if (kind === 'unit-test') return `gives no rows for ${name}, which its model reads.`;
  return kind === 'hook'
    ? `names ${name}, which is ephemeral, and so has no table.`
    : `names ${name}, which no semantic model has.`;
}

function contractFlaws(catalog: Catalog, { site, owner: table }: SiteReading): Flaw[] {
  if (!table.hasSchema || readingsOf(catalog).factsOf(table).length === 0) return [];
  const columns = currentColumnsOf(catalog, table).filter(({ name }) => !name.includes('.'));
  const listed = (site.columns ?? []).filter((name) => !name.includes('.'));
  const flaw = { kind: 'contract-mismatch', isCertain: hasCertainColumns(catalog, table) } as const;
  return [
    ...listed
      .filter((name) => !hasColumn(catalog, table, name))
      .map((name) => ({ ...flaw, name, predicate: `lists ${name}, which the model does not select.` })),
    ...columns
      .filter((column) => !listed.some((name) => isSameName(column.name, name)))
      .map(({ name }) => ({ ...flaw, name, predicate: `does not list ${name}, which the model selects.` })),
    ...listed
      .filter((name) => isUntyped(site, name))
      .map((name) => ({ ...flaw, name, isCertain: true, predicate: `gives ${name} no data_type.` })),
    ...columns.flatMap((column) => typeFlaw(catalog, column) ?? []),
  ];
}

/** A struct may leave its type to its fields. */
function isUntyped({ columns = [], types }: Site, name: string): boolean {
  return types?.[columns.indexOf(name)] === null && !columns.some((other) => other.startsWith(`${name}.`));
}

function typeFlaw(catalog: Catalog, column: Column): Flaw | null {
  const [types, grammar, { name }] = [typesOf(catalog), grammarOf(column.asset), column];
  const [stated, defined] = [types.statedByContract(column), types.defined(column)];
  if (!stated || !defined) return null;
  const isMet = defined.isExact
    ? isContractMet(stated, defined.type, grammar)
    : ['unknown', classOf(defined.type, grammar)].includes(classOf(stated, grammar));
  const predicate = `states ${stated} for ${name}, and the model's SQL makes it ${defined.type}.`;
  return isMet ? null : { kind: 'contract-mismatch', name, isCertain: true, predicate };
}
