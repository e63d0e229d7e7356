import { unique } from '@/engine/base/collections';
import type { Aspects } from '@/engine/catalog/aspects/schemas';
import type { AspectStore } from '@/engine/catalog/aspects/store';
import { entityTypeOf } from '@/engine/catalog/aspects/urn';
import { asWritten, toEphemeralUrn } from '@/engine/catalog/dbt/as-written';
import type { Catalog } from '@/engine/catalog/types';
import { PRODUCTION_NAME } from '@/engine/privacy/places';
import type { Build } from './builds';

/** One side of a check: its project or export alone, and laid over what lies beyond. They may be one store. */
export interface Side<Form> {
  own: Form;
  whole: Form;
}

/** Carries over to the head what only the base knows of the nodes that they share. */
export function alignHead(head: Side<AspectStore>, base: Side<AspectStore>): void {
  borrowSchemas(head.own, base.own);
  borrowSchemas(head.whole, base.own);
  aliasToBase(head.whole, base.own);
  nameAsInProduction(head.whole, base.own);
}

export function buildOf(catalogs: Side<Catalog>, store: AspectStore): Build {
  const aspectsOf = (urn: string): Aspects[] => [store.get(toEphemeralUrn(urn)), store.get(urn)];
  return {
    own: asWritten(catalogs.own),
    whole: asWritten(catalogs.whole),
    stored: catalogs.whole,
    codeOf: ({ urn, aliases }) =>
      [urn, ...aliases]
        .flatMap(aspectsOf)
        .map(({ viewProperties }) => viewProperties?.viewLogic)
        .find(Boolean) ?? null,
  };
}

/** The URN of each dbt node that was read from artifacts, by its id. */
function nodesOf(store: AspectStore): Map<unknown, string> {
  return new Map(
    [...store.entities].flatMap(([urn, { datasetProperties }]) => {
      const properties = datasetProperties?.customProperties;
      return properties?.read_from && entityTypeOf(urn) === 'dataset'
        ? [[properties.dbt_unique_id, urn]]
        : [];
    }),
  );
}

/** A head that was only compiled has no catalog.json. The base's serves as an older one, which its SQL outranks. */
function borrowSchemas(head: AspectStore, base: AspectStore): void {
  const before = nodesOf(base);
  for (const [id, urn] of nodesOf(head)) {
    const [former, node] = [base.get(before.get(id) ?? ''), head.touch(urn)];
    if (node.schemaMetadata || !former.schemaMetadata) continue;
    if (String(id).startsWith('source.') && isRepointed(former, node)) {
      node.dbtNode = { ...node.dbtNode, isRepointed: true };
      continue;
    }
    node.schemaMetadata = { fields: former.schemaMetadata.fields };
    node.dbtNode = { ...node.dbtNode, hasBorrowedSchema: true };
  }
}

/** A source that is pointed at another table has other columns. */
function isRepointed(...sides: [Aspects, Aspects]): boolean {
  const tables = sides.map(({ datasetProperties }) => datasetProperties?.customProperties?.dbt_identifier);
  const schemas = sides.flatMap(({ dbtNode }) => dbtNode?.writtenSchema ?? []);
  return unique(tables).length > 1 || unique(schemas).length > 1;
}

/**
 * Gives each node of the head the URN that it has in the base, as an alias. What the catalog says of the
 * production table then applies to it, and a finding that it had before keeps its id.
 */
function aliasToBase(head: AspectStore, base: AspectStore): void {
  const [before, after] = [nodesOf(base), nodesOf(head)];
  const taken = new Set(after.values());
  for (const [id, urn] of after) {
    const former = before.get(id);
    if (!former || taken.has(former)) continue;
    const aspects = head.touch(urn);
    aspects.siblings = { primary: false, siblings: [...(aspects.siblings?.siblings ?? []), former] };
    head.touch(former);
  }
}

/**
 * A pull request is often built into a schema of its own, which no rule names. A model that it adds or moves will
 * lie with the base's models of the same `schema` setting, or else in a schema of that name.
 */
function nameAsInProduction(head: AspectStore, base: AspectStore): void {
  const modelsOf = (store: AspectStore): Record<string, unknown>[] =>
    [...nodesOf(store)]
      .filter(([id]) => !String(id).startsWith('source.'))
      .map(([, urn]) => store.get(urn).datasetProperties?.customProperties ?? {});
  const before = modelsOf(base);
  const byId = new Map(before.map((model) => [model.dbt_unique_id, model]));
  const bySetting = new Map(before.map((model) => [model.dbt_custom_schema, model]));
  for (const model of modelsOf(head)) {
    const [former, setting] = [byId.get(model.dbt_unique_id), model.dbt_custom_schema];
    if (former && former.dbt_custom_schema === setting) continue;
    const { dbt_database: database, dbt_schema: schema } = bySetting.get(setting) ?? {
      dbt_database: model.dbt_database,
      dbt_schema: setting,
    };
    if (schema) model[PRODUCTION_NAME] = [database, schema, model.dbt_identifier].filter(Boolean).join('.');
  }
}
