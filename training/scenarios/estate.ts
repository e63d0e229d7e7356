import { applyRecord } from '@/engine/catalog/aspects/records';
import { AspectStore } from '@/engine/catalog/aspects/store';
import { fieldUrn } from '@/engine/catalog/aspects/urn';
import { buildCatalog } from '@/engine/catalog/build-catalog';
import type { Catalog } from '@/engine/catalog/types';

export const TAKEN_AT = Date.UTC(2026, 0, 15);

export interface Column {
  name: string;
  type: keyof typeof TYPES;
  from?: Reference;
  /** How it is computed from its source. Without one, it is a copy. */
  expression?: string;
  description?: string;
  isLabelled?: boolean;
}

export interface Table {
  name: string;
  platform: string;
  columns: Column[];
  tags?: string[];
  properties?: Record<string, string>;
  /** How often it was queried this month. */
  queries?: number;
  isUnowned?: boolean;
  isRemoved?: boolean;
  /** Further aspects, by name. */
  aspects?: Record<string, unknown>;
}

export interface Reference {
  table: Table;
  column: Column;
}

/** A chart, a feature or whatever else is not a table. */
export interface Entity {
  urn: string;
  aspects: Record<string, unknown>;
}

export interface Estate {
  tables: Table[];
  entities: Entity[];
}

const TYPES = { varchar: 'StringType', numeric: 'NumberType', date: 'DateType', boolean: 'BooleanType' };
const OWNED = { owners: [{ owner: 'urn:li:corpGroup:data', type: 'DATAOWNER' }] };

export const urnOf = ({ name, platform }: Table): string =>
  `urn:li:dataset:(urn:li:dataPlatform:${platform},estate.${name},PROD)`;

export const fieldOf = ({ table, column }: Reference): string => fieldUrn(urnOf(table), column.name);

/** A copy of the column, with no label. */
export function copyOf(from: Reference, name = from.column.name): Column {
  return { name, type: from.column.type, from };
}

export function schemaOf(columns: readonly Column[]): object {
  return {
    fields: columns.map(({ name, type, description, isLabelled }) => ({
      fieldPath: name,
      description,
      nativeDataType: type,
      type: { type: { [`com.linkedin.schema.${TYPES[type]}`]: {} } },
      globalTags: isLabelled ? tagged(['PII']) : undefined,
    })),
  };
}

/** Goes through the records that DataHub exports, so that the catalog is read as a real one is. */
export function catalogOf({ tables, entities }: Estate): Catalog {
  const store = new AspectStore();
  for (const { urn, aspects } of [...tables.map(entityOf), ...entities])
    for (const [aspectName, json] of Object.entries({ ownership: OWNED, ...aspects }))
      if (json)
        applyRecord(store, {
          ...{ entityUrn: urn, entityType: urn.split(':')[2], changeType: 'UPSERT', aspectName },
          aspect: { json },
          systemMetadata: { lastObserved: TAKEN_AT },
        });
  return buildCatalog(store);
}

const tagged = (names: readonly string[]): object => ({
  tags: names.map((name) => ({ tag: `urn:li:tag:${name}` })),
});

function entityOf(table: Table): Entity {
  const { name, columns, tags = [], properties, queries, isUnowned, isRemoved } = table;
  const fineGrainedLineages = columns.flatMap((column) =>
    column.from
      ? {
          upstreams: [fieldOf(column.from)],
          downstreams: [fieldOf({ table, column })],
          transformOperation: column.expression
            ? `SQL: ${column.expression}`
            : `COPY: ${column.from.column.name}`,
        }
      : [],
  );
  return {
    urn: urnOf(table),
    aspects: {
      status: { removed: Boolean(isRemoved) },
      ownership: !isUnowned && OWNED,
      globalTags: tagged(tags),
      datasetProperties: { name, customProperties: properties },
      schemaMetadata: schemaOf(columns),
      upstreamLineage: { upstreams: [], fineGrainedLineages },
      datasetUsageStatistics: queries && { timestampMillis: TAKEN_AT, totalSqlQueries: queries },
      ...table.aspects,
    },
  };
}
