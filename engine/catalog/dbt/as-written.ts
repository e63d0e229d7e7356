import { isRecord } from '@/engine/base/collections';
import type { Aspects } from '@/engine/catalog/aspects/schemas';
import { AspectStore } from '@/engine/catalog/aspects/store';
import { entityTypeOf, factsOf } from '@/engine/catalog/aspects/urn';
import type { ParsedScript } from '@/engine/catalog/sql-lineage';
import type { Script } from '@/engine/catalog/sql-scripts';
import type { Catalog } from '@/engine/catalog/types';
import { type Cte, type From, type Statement, syntaxOf } from '@/engine/sql/syntax';
import { INLINED_PREFIX } from './inlined-models';
import { withStructFields } from './struct-types';

// Lineage and the detectors see a dbt project as the warehouse holds it. A change is made to the project as it
// is written, where an ephemeral model is a model like any other, and the SQL is newer than catalog.json.

export interface CatalogInput {
  store: AspectStore;
  scripts: readonly ParsedScript[];
}

export function asWritten(catalog: Catalog): Catalog {
  return catalog.buildAsWritten?.() ?? catalog;
}

/** An ephemeral model is kept under a URN that makes no asset. */
export const toEphemeralUrn = (urn: string): string => urn.replace(':dataset:', ':dbtEphemeral:');
const toDatasetUrn = (urn: string): string => urn.replace(':dbtEphemeral:', ':dataset:');
const isEphemeralUrn = (urn: string): boolean => entityTypeOf(urn) === 'dbtEphemeral';

/** Whether it builds a table of the warehouse. */
export const isStored = ({ holder, isSite }: Script): boolean => !isSite && !isEphemeralUrn(holder);

/** Makes a dataset of each ephemeral model, and has its readers read that in place of their copy of it. */
export function unfold({ store, scripts }: CatalogInput): CatalogInput {
  const unfolded = Object.assign(new AspectStore(), { ...store, entities: new Map<string, Aspects>() });
  const ephemerals = [...store.entities.keys()].filter(isEphemeralUrn);
  for (const urn of [
    ...[...store.entities.keys()].filter((other) => !isEphemeralUrn(other)),
    ...ephemerals,
  ]) {
    const own = withDirectParents(withStructFields(store.get(urn)));
    unfolded.entities.set(toDatasetUrn(urn), { ...unfolded.get(toDatasetUrn(urn)), ...own });
  }

  const isRead = new Set(scripts.filter(({ parsed }) => !('error' in parsed)).map(({ holder }) => holder));
  const tables = new Map(
    ephemerals
      .filter((urn) => isRead.has(urn))
      .flatMap((urn) => {
        const parts = factsOf(urn).name.split('.');
        // dbt names the CTE after the model's alias, and before 1.8 after its name.
        const names = [store.get(urn).datasetProperties?.name, parts.at(-1)];
        return names.map((name) => [`${INLINED_PREFIX}${name}`.toLowerCase(), parts] as const);
      }),
  );
  return {
    store: unfolded,
    // A script's stored trace is that of the tables as the warehouse holds them.
    scripts: scripts.map(({ parsed, slot: _, ...script }) => ({
      ...{ ...script, holder: toDatasetUrn(script.holder), builds: script.builds.map(toDatasetUrn) },
      parsed:
        'statements' in parsed && script.text.includes(INLINED_PREFIX)
          ? syntaxOf({ statements: withoutCopies(parsed.statements(), tables) as Statement[] })
          : parsed,
    })),
  };
}

function withDirectParents(aspects: Aspects): Aspects {
  const { inlined, behindInlined } = aspects.dbtNode ?? {};
  if (!inlined) return aspects;
  const direct = aspects.upstreamLineage?.upstreams?.filter(
    ({ dataset }) => !behindInlined?.includes(dataset),
  );
  const upstreams = [...(direct ?? []), ...inlined.map((dataset) => ({ dataset, type: 'TRANSFORMED' }))];
  return { ...aspects, upstreamLineage: { ...aspects.upstreamLineage, upstreams } };
}

/** Copies a syntax tree, without the CTEs that have these names, and with the tables that they stand for. */
function withoutCopies(node: unknown, tables: ReadonlyMap<string, string[]>): unknown {
  if (Array.isArray(node)) return node.map((child) => withoutCopies(child, tables));
  if (!isRecord(node)) return node;
  if (node.kind === 'table') {
    const from = node as From & { kind: 'table' };
    const parts = tables.get(from.name.map(({ text }) => text.toLowerCase()).join('.'));
    return parts
      ? { ...from, name: parts.map((text) => ({ text })), alias: from.alias ?? from.name[0] }
      : from;
  }
  const ctes =
    node.kind === 'with' && (node.ctes as Cte[]).filter(({ name }) => !tables.has(name.text.toLowerCase()));
  return Object.fromEntries(
    Object.entries(ctes ? { ...node, ctes } : node).map(([key, child]) => [
      key,
      withoutCopies(child, tables),
    ]),
  );
}
