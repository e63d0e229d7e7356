import { mention } from '@/engine/catalog/asset-summary';
import { platformOfTable, relationOf } from '@/engine/catalog/relation';
import type { Catalog, Column } from '@/engine/catalog/types';
import { CATEGORIES, type Category, type Family } from '@/engine/policy/categories';
import type { Policy } from '@/engine/policy/policy';
import { createClassifier } from '@/engine/privacy/classify';
import { readersOf } from '@/engine/privacy/readers';
import type { Form } from '@/engine/risk/columns/shapes';
import { dialectOf, speaksSql } from '@/engine/sql/dialects';

export interface TableColumn {
  name: string;
  nativeType: string | null;
  /** It holds text, or may. */
  isText: boolean;
  /** Decides its ladder. */
  form: Form;
  /** What its name says that it holds. */
  category: Category | null;
  family: Family | null;
  /** A direct identifier or a key. */
  isIdentifier: boolean;
  /** Its name alone suggests that it points to a row or a person, as `visit_id` and `employee` do. */
  mayIdentify: boolean;
}

/** What it takes to count a catalog's table where its data lives. It holds no value. */
export interface WarehouseTable {
  urn: string;
  title: string;
  platform: string;
  /** Null where the platform speaks no SQL that is known here. */
  grammar: string | null;
  /** Its database, schema and name, as far as the dialect has them. */
  relation: string[];
  /** Such as `model.shop.orders`, where dbt knows it. */
  dbtId: string | null;
  columns: TableColumn[];
  /** The column that says whose row it is. */
  person: string | null;
}

export function describeTable(
  { catalog, policy }: { catalog: Catalog; policy: Policy },
  urn: string,
): WarehouseTable | null {
  const asset = catalog.byUrn.get(urn);
  if (asset?.kind !== 'dataset') return null;
  const classifier = createClassifier(catalog, policy);
  const { dbt_unique_id: dbtId } = asset.customProperties;
  const platform = platformOfTable(asset);
  const grammar = speaksSql(platform) ? dialectOf(platform).grammar : null;
  // A nested field is no column to group by, and one that only dbt lists may not exist.
  const parents = new Set(asset.columns.filter(({ type }) => type === 'nested').map(({ name }) => name));
  const isOwn = ({ name, isOnlyInAlias }: Column): boolean =>
    !isOnlyInAlias && !(name.includes('.') && parents.has(name.slice(0, name.indexOf('.'))));
  const { parser } = readersOf(catalog, policy).names.tableOf(asset);
  const keys = asset.columns.filter(({ isKey }) => isKey);

  return {
    ...{ urn: asset.urn, title: mention(asset), platform, grammar },
    relation: relationOf(asset).slice(-dialectOf(platform).writing.nameParts),
    dbtId: typeof dbtId === 'string' ? dbtId : null,
    person: classifier.personKeyOf(asset)?.name ?? null,
    columns: asset.columns.filter(isOwn).map((column) => {
      const category = parser.parse(column.name)?.category ?? null;
      const family = classifier.traitOf(column)?.family ?? null;
      return {
        ...{ name: column.name, nativeType: column.nativeType, category, family },
        isText: column.type === 'string' || column.type === 'unknown',
        form: formOf(column, category),
        mayIdentify:
          classifier.isRecordKey(column) ||
          parser.namesPerson(column.name) ||
          ['identifier', 'content'].includes(CATEGORIES[classifier.classOf(column)?.category ?? 'user'].role),
        isIdentifier:
          family === null && (classifier.identifies(column) || (keys.length === 1 && column.isKey)),
      };
    }),
  };
}

function formOf({ type, nativeType }: Column, category: Category | null): Form {
  if (category === 'user.contact.address.postal_code') return 'postcode';
  // DataHub has one type for a date and for a time of day.
  if (type === 'date' && !/^(time\b|timetz|interval)/i.test(nativeType ?? '')) return 'date';
  return type === 'number' ? 'number' : 'category';
}
