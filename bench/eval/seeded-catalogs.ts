import { applyRecord } from '@/engine/catalog/aspects/records';
import { AspectStore } from '@/engine/catalog/aspects/store';
import { fieldUrn } from '@/engine/catalog/aspects/urn';
import { buildCatalog } from '@/engine/catalog/build-catalog';
import type { Catalog } from '@/engine/catalog/types';

export const TAKEN_AT = Date.UTC(2026, 0, 15);

export interface SeededTable {
  name: string;
  /** Its own columns. A name that ends in `!` is labelled as personal. */
  columns?: string[];
  /** Columns that it copies, as `table.column`. */
  copies?: string[];
  isUnowned?: boolean;
  isRemoved?: boolean;
  isTopTier?: boolean;
  /** It promises a daily load, and was last loaded this many days ago. */
  daysOld?: number;
  /** A chart shows all its columns. */
  isCharted?: boolean;
}

const urnOf = (name: string): string => `urn:li:dataset:(urn:li:dataPlatform:snowflake,estate.${name},PROD)`;
const fieldOf = (copy: string): string => fieldUrn(urnOf(copy.split('.')[0] ?? ''), columnOf(copy));
const columnOf = (copy: string): string => copy.slice(copy.indexOf('.') + 1);
const tagged = (name: string): object => ({ tags: [{ tag: `urn:li:tag:${name}` }] });
const OWNED = { owners: [{ owner: 'urn:li:corpGroup:data', type: 'DATAOWNER' }] };

export function catalogOf(tables: readonly SeededTable[]): Catalog {
  const store = new AspectStore();
  const add = (entityUrn: string, aspects: Record<string, unknown>): void => {
    for (const [aspectName, json] of Object.entries(aspects).filter(([, value]) => value))
      applyRecord(store, {
        ...{ entityUrn, entityType: entityUrn.split(':')[2], changeType: 'UPSERT', aspectName },
        aspect: { json },
        systemMetadata: { lastObserved: TAKEN_AT },
      });
  };
  for (const table of tables) {
    const { name, columns = [], copies = [] } = table;
    const fields = [...copies.map(columnOf), ...columns].map((column) => ({
      fieldPath: column.replace('!', ''),
      nativeDataType: 'varchar',
      type: { type: { 'com.linkedin.schema.StringType': {} } },
      globalTags: column.endsWith('!') ? tagged('PII') : undefined,
    }));
    add(urnOf(name), { ...aspectsOf(table), schemaMetadata: { fields } });
    if (table.isCharted)
      add(`urn:li:chart:(looker,${name})`, {
        chartInfo: { title: `${name} report` },
        inputFields: {
          fields: fields.map(({ fieldPath }) => ({ schemaFieldUrn: fieldOf(`${name}.${fieldPath}`) })),
        },
        ownership: OWNED,
      });
  }
  return buildCatalog(store);
}

function aspectsOf({ name, copies = [], isUnowned, isRemoved, isTopTier, daysOld }: SeededTable): object {
  const loadedAt = TAKEN_AT - (daysOld ?? 0) * 86_400_000;
  return {
    status: { removed: Boolean(isRemoved) },
    ownership: !isUnowned && OWNED,
    globalTags: isTopTier && tagged('Tier1'),
    datasetProperties: { name, customProperties: daysOld ? { freshness_sla: 'daily' } : {} },
    operation: daysOld && {
      timestampMillis: loadedAt,
      lastUpdatedTimestamp: loadedAt,
      operationType: 'INSERT',
    },
    upstreamLineage: {
      upstreams: [],
      fineGrainedLineages: copies.map((copy) => ({
        upstreams: [fieldOf(copy)],
        downstreams: [fieldOf(`${name}.${columnOf(copy)}`)],
      })),
    },
  };
}
