import { isPresent, unique } from '@/engine/base/collections';
import { count } from '@/engine/base/prose';
import type { Aspect, Aspects } from '@/engine/catalog/aspects/schemas';
import { plausibleTime } from '@/engine/catalog/aspects/times';
import { encodePart } from '@/engine/catalog/aspects/urn';
import type { Artifacts, CatalogTable, DbtNode, Exposure, Manifest } from './artifacts';
import type { SeedColumn } from './seed';

type Annotated = Partial<Pick<DbtNode, 'tags' | 'meta' | 'config' | 'source_meta'>>;
type ListedColumn = { name: string; type?: string | null; comment?: string | null };
type Field = Aspect<'schemaMetadata'>['fields'][number];

/** DataHub's dbt connector puts this in front of tags. */
export const TAG_PREFIX = 'urn:li:tag:dbt:';

const TYPE_FAMILIES: [RegExp, string][] = [
  [/^(array|struct|record|map|object|variant|super|json)|\[\]$/i, 'RecordType'],
  [/^bool/i, 'BooleanType'],
  [/^(date|time)/i, 'DateType'],
  [/char|text|string|uuid/i, 'StringType'],
  [/^(u?(tiny|small|big|huge)?int(eger|\d+)?$|num|dec|float|double|real|long|bignumeric)/i, 'NumberType'],
];

const isScalar = (value: unknown): boolean => typeof value !== 'object' && value !== undefined;
const isPlain = (value: unknown): boolean =>
  Array.isArray(value) ? value.length > 0 && value.every(isScalar) : isScalar(value);

/** Scalar entries, and by default lists of them. dbt 1.10 moved `meta` under `config`. */
export function metaOf(
  { source_meta: inherited, meta, config }: Annotated,
  isKept = isPlain,
): [string, string][] {
  return Object.entries({ ...inherited, ...meta, ...config?.meta })
    .filter(([, value]) => isKept(value))
    .map(([key, value]) => [key, [value].flat().join(', ')]);
}

export function tagsOf({ tags, config }: Annotated, more: string[] = []): Aspect<'globalTags'> {
  return {
    tags: unique([...(tags ?? []), ...(config?.tags ?? []), ...more]).map((name) => ({
      tag: TAG_PREFIX + encodePart(name),
    })),
  };
}

/** From `meta.owner`, the node's group, or an exposure's own owner. */
export function ownersOf(node: DbtNode | Exposure, groups: Manifest['groups']): Aspect<'ownership'> {
  const groupName = ('group' in node && node.group) || node.config?.group;
  const people = [
    Object.values(groups ?? {}).find(({ name }) => name === groupName)?.owner,
    'owner' in node ? node.owner : undefined,
  ];
  const stated = { ...('source_meta' in node && node.source_meta), ...node.meta, ...node.config?.meta };
  const names = [stated.owner, stated.owners, ...people.map((person) => person?.email || person?.name)]
    .flat()
    .filter((name) => typeof name === 'string');
  return {
    owners: unique(names.flatMap((name) => name.trim().replace(/^@/, '') || [])).map((name) => ({
      owner: name.startsWith('urn:li:') ? name : `urn:li:corpuser:${encodePart(name)}`,
      type: 'DATAOWNER',
    })),
  };
}

/**
 * The warehouse's columns from catalog.json, with what the project says about each.
 * YAML may document only some columns, so it never makes a schema by itself.
 */
export function columnAspectsOf(
  node: DbtNode,
  table: CatalogTable | undefined,
  header: readonly SeedColumn[] | undefined,
): Pick<Aspects, 'schemaMetadata' | 'editableSchemaMetadata'> {
  const notes = Object.values(node.columns ?? {}).map((column) => ({
    fieldPath: column.name.replace(/^["`](.*)["`]$/, '$1'),
    description: column.description || undefined,
    // `meta: { pii: true }` is how many projects label a column.
    globalTags: tagsOf(
      column,
      metaOf(column, isScalar).map(([key, value]) => (value === 'true' ? key : `${key}:${value}`)),
    ),
  }));
  const listed = Object.values(table?.columns ?? {}).sort((a, b) => a.index - b.index);
  const fields = withSeedHeader(listed, header).map(
    ({ name, type, comment }): Field => ({
      fieldPath: name,
      nativeDataType: type,
      description: comment,
      type: TYPE_FAMILIES.find(([pattern]) => pattern.test(type ?? ''))?.[1],
    }),
  );
  return {
    schemaMetadata: fields.length > 0 ? { fields } : undefined,
    editableSchemaMetadata: { editableSchemaFieldInfo: notes },
  };
}

/** A seed's file is newer than catalog.json, which still has the warehouse's own names for its types. */
function withSeedHeader(listed: ListedColumn[], header: readonly SeedColumn[] | undefined): ListedColumn[] {
  const byName = new Map(listed.map((column) => [column.name.toLowerCase(), column]));
  return header?.map((column) => byName.get(column.name.toLowerCase()) ?? column) ?? listed;
}

/** What `dbt source freshness` found, which holds for the moment at which it ran. */
export function lastLoadOf(id: string, { sources }: Artifacts): Aspects['operation'] {
  const load = sources?.results.find(({ unique_id }) => unique_id === id);
  const lastUpdatedTimestamp = plausibleTime(load?.max_loaded_at);
  const observedAt = plausibleTime(load?.snapshotted_at ?? sources?.metadata?.generated_at);
  return lastUpdatedTimestamp === null ? undefined : { lastUpdatedTimestamp, observedAt };
}

/** "72 hours", for each threshold that a source sets. */
export function freshnessOf({ freshness, config }: DbtNode): [string, string][] {
  return (['warn_after', 'error_after'] as const)
    .map((name): [string, string] | null => {
      const rule = [config?.freshness?.[name], freshness?.[name]].find((stated) => stated?.count);
      return rule?.count ? [`freshness_${name}`, count(rule.count, rule.period ?? 'hour')] : null;
    })
    .filter(isPresent);
}
