import { unique } from '@/engine/base/collections';
import { capitalize, listOf } from '@/engine/base/prose';
import type { Site } from '@/engine/catalog/dbt/site';
import { walk } from '@/engine/catalog/graph/walk';
import { assetOf } from '@/engine/catalog/place';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { listedSqlOf } from '@/engine/change/impact/listed-sql';
import { readingsOf } from '@/engine/change/impact/readings';

/** Something in the head that cannot work, and that no change to a column explains. */
export interface Fault {
  kind:
    | 'missing-column'
    | 'ambiguous-name'
    | 'shifted-column'
    | 'invalid-sql'
    | 'contract-mismatch'
    | 'missing-input'
    | 'seed-header';
  /** What fails, in the head: the table itself, or its site. */
  table: Asset;
  site?: Site;
  /** The column or input that it is about, and the table that should have it. */
  name: string;
  source?: Asset;
  /** Otherwise it rests on a schema that may be out of date. */
  isCertain: boolean;
  /** It adds nothing where a change is known to hit the table. */
  isVague?: boolean;
  /** The rest of a sentence that opens with what fails. */
  predicate: string;
}

type Flaw = Omit<Fault, 'table'>;

export function describeFault({ site, predicate }: Fault, subject: string): string {
  return `${site ? capitalize(site.title) : subject} ${predicate}`;
}

/** The fault of naming a column that none of these tables has. With no table, a CTE lacks it. */
export function missingFrom(catalog: Catalog, tables: readonly Asset[], name: string): Flaw {
  const [source, other] = tables;
  const isCertain = tables.every((table) => hasCertainColumns(catalog, table));
  const flaw = { kind: 'missing-column', name, isCertain } as const;
  const caveat = isCertain ? '' : ' Unless that schema is out of date, it will fail.';
  if (!source) return { ...flaw, predicate: `names ${name}, which nothing that it selects from has.` };
  if (other) return { ...flaw, predicate: `names ${name}, which is in none of ${namesOf(tables)}.${caveat}` };
  const lack = isCertain ? `${source.name} does not have` : `the schema of ${source.name} lacks`;
  return { ...flaw, source, predicate: `names ${source.name}.${name}, which ${lack}.${caveat}` };
}

export function invalid(predicate: string): Flaw {
  return { kind: 'invalid-sql', name: predicate, isCertain: true, isVague: true, predicate };
}

export function doubtful(predicate: string): Flaw {
  return { ...invalid(predicate), isCertain: false };
}

export function ambiguousAmong(tables: readonly Asset[], name: string): Flaw {
  const holders = tables.length > 1 ? `: ${namesOf(tables)}` : '';
  const predicate = `names ${name} without its table, and more than one has it${holders}.`;
  return { kind: 'ambiguous-name', name, isCertain: true, predicate };
}

function namesOf(tables: readonly Asset[]): string {
  return listOf(unique(tables.map(({ name }) => name)));
}

/** SQL that names every output leaves no doubt, nor does a seed's file. A listed schema may only be out of date. */
export function hasCertainColumns(catalog: Catalog, table: Asset): boolean {
  const isStated = (asset: Asset): boolean =>
    Boolean(asset.hasSelectedColumns || catalog.project.get(asset)?.header);
  return starredTablesOf(catalog, table).every(isStated) && !restsOnList(catalog, table);
}

/** Its columns come from a macro's list, which may have been compiled against an older table. */
export function restsOnList(catalog: Catalog, table: Asset): boolean {
  return starredTablesOf(catalog, table).some((asset) => listedSqlOf(catalog, asset));
}

/** The table, and those whose columns reach it through stars. */
function starredTablesOf(catalog: Catalog, table: Asset): Asset[] {
  const starredBy = (asset: Asset): Asset[] =>
    readingsOf(catalog)
      .factsOf(asset)
      .flatMap(({ outputs }) => outputs.flatMap((output) => output.starred().map(assetOf)));
  return [...walk([table], starredBy).keys()];
}
