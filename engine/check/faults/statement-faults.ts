import { entityTypeOf } from '@/engine/catalog/aspects/urn';
import type { SqlFacts } from '@/engine/catalog/sql-facts';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { currentColumnsOf, hasColumn, unselectedColumnsOf } from '@/engine/change/current-columns';
import { listedSqlOf } from '@/engine/change/impact/listed-sql';
import { tokensOf } from '../logic';
import { ambiguousAmong, doubtful, type Fault, invalid, missingFrom } from './fault';

const ENDS_IN_SEMICOLON = 'ends in a semicolon, though dbt usually puts its SQL in brackets.';

interface NameUse {
  name: string;
  tables: readonly Asset[];
}

/** What in a catalog's SQL cannot be bound to its tables. */
export function findStatementFaults(catalog: Catalog): Fault[] {
  return [...catalog.sqlFacts].flatMap(([table, statements]) => [
    ...unknownTablesOf(catalog, table),
    ...statements
      // An old query from the log may name a column that has since gone.
      .filter(({ holder }) => table.presence === 'live' && entityTypeOf(holder) !== 'query')
      .flatMap((facts) => faultsOf(catalog, table, facts)),
  ]);
}

/** A dbt model may name a table that the project does not declare, but so does a CTE's name once it is misspelled. */
function unknownTablesOf(catalog: Catalog, table: Asset): Fault[] {
  return (catalog.project.has(table) ? catalog.sourcesOf(table) : [])
    .filter(({ presence }) => presence === 'absent')
    .map(({ name }) => ({
      ...{ kind: 'missing-input', table, name, isCertain: false },
      predicate: `reads ${name}, which is no CTE, model or source of the project.`,
    }));
}

function faultsOf(catalog: Catalog, table: Asset, facts: SqlFacts): Fault[] {
  // A macro's list may have been compiled against an older table, and dbt writes it anew.
  const listed = listedSqlOf(catalog, table);
  const isWritten = ({ name }: NameUse): boolean => (listed?.fateOfStale(name) ?? 'kept') === 'kept';
  return [
    ...missingNamesOf(catalog, facts)
      // What an incremental model reads of itself is a site.
      .filter((use) => isWritten(use) && !use.tables.includes(table))
      .map(({ name, tables }) => missingFrom(catalog, tables, name)),
    ...facts.ambiguities.filter(isWritten).map(({ name, tables }) => ambiguousAmong(tables, name)),
    ...(catalog.project.has(table) && tokensOf(facts.text).endsWith(';')
      ? [doubtful(ENDS_IN_SEMICOLON)]
      : []),
    ...facts.flaws.map((flaw) => ({ ...invalid(flaw), isCertain: !listed })),
  ].map((fault) => ({ ...fault, table }));
}

function missingNamesOf(catalog: Catalog, { missing, references, fieldReads }: SqlFacts): NameUse[] {
  return [
    // A table that has the name was kept from giving it, as by a CTE that leaves it out.
    ...missing.map(({ name, tables }) => ({
      name,
      tables: tables.filter((table) => !hasColumn(catalog, table, name)),
    })),
    ...references
      .filter(({ column, span }) => span && unselectedColumnsOf(catalog).has(column))
      .map(({ column }) => ({ name: column.name, tables: [column.asset] })),
    ...fieldReads.flatMap(({ column: { asset, name: struct }, path }) => {
      const names = path.map((_, at) => [struct, ...path.slice(0, at + 1)].join('.'));
      const at = names.findIndex((name) => !hasColumn(catalog, asset, name));
      const holder = `${names[at - 1] ?? struct}.`.toLowerCase();
      const isListed = currentColumnsOf(catalog, asset).some(({ name }) =>
        name.toLowerCase().startsWith(holder),
      );
      return names[at] && isListed ? { name: names[at], tables: [asset] } : [];
    }),
  ];
}
