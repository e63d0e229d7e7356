import * as z from 'zod';
import { append } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { RECENT, reachesBackTo, versionOf } from '@/engine/catalog/aspects/schema-history';
import { ASPECT_SCHEMAS, type Aspects } from '@/engine/catalog/aspects/schemas';
import type { AspectStore } from '@/engine/catalog/aspects/store';
import { parseFieldUrn } from '@/engine/catalog/aspects/urn';
import { reduceFieldPath } from '@/engine/catalog/column-lookup';
import type { ReadContext } from '../source';
import type { DataHubClient } from './client';

/** A request holds one version of each schema. Some connectors write one a day, so the steps back grow. */
const STEPS_BACK = [1, 2, 3, 6, 12, 19];
const SCHEMAS_PER_REQUEST = 1000;
/** For this many schemas, there are as many requests as steps. What they do not reach is reported as not checked. */
const SCHEMAS_PER_BUDGET = 5000;

const replySchema = z.object({
  urn: z.string(),
  schemaMetadata: z.looseObject({ value: ASPECT_SCHEMAS.schemaMetadata }),
});

/**
 * Adds earlier versions to the schemas that changed lately, back to the last month's start, and to those that lack
 * a column which lineage names, back to where they had it.
 */
export async function readSchemaVersions(
  client: DataHubClient,
  { store, onProgress }: ReadContext,
): Promise<void> {
  const since = Date.now() - RECENT;
  const named = namedColumnsIn(store);
  const needsMore = (urn: string): boolean => {
    const { schemaHistory, schemaMetadata, status } = store.get(urn);
    const versions = schemaHistory?.versions ?? [];
    if (status?.removed || (versions.at(-1)?.version ?? 1) === 1) return false;
    if (!reachesBackTo(versions, since)) return true;
    const fields = [schemaMetadata, ...versions].flatMap((schema) => schema?.fields ?? []);
    const known = new Set(fields.map(({ fieldPath }) => nameOf(fieldPath)));
    return (named.get(urn) ?? []).some((name) => !known.has(name));
  };

  const schemas = [...store.entities].filter(([, { schemaMetadata }]) => schemaMetadata).map(([urn]) => urn);
  let requestsLeft = STEPS_BACK.length * Math.ceil(schemas.length / SCHEMAS_PER_BUDGET);
  // A lost column that something reads is the likelier fault, so those tables go first.
  let open = schemas.sort((a, b) => Number(named.has(b)) - Number(named.has(a)));
  for (const step of STEPS_BACK) {
    const wanted = open.filter(needsMore);
    open = [];
    for (let start = 0; start < wanted.length && requestsLeft-- > 0; start += SCHEMAS_PER_REQUEST) {
      onProgress({ label: 'Reading earlier schemas', fraction: 1 });
      const requests = wanted.slice(start, start + SCHEMAS_PER_REQUEST).map((urn) => {
        const current = store.get(urn).schemaHistory?.versions[0]?.version ?? 1;
        return {
          urn,
          schemaMetadata: { headers: { 'If-Version-Match': String(Math.max(1, current - step)) } },
        };
      });
      // A version that is no longer kept is left out of the reply, and so are all before it.
      const entities = await client.batchGetEach('dataset', requests).catch(unlessRefused);
      if (!entities) return;
      for (const entity of entities) open.push(...addVersion(store, entity));
    }
  }
}

/** The scan goes on, and reports the schemas whose history it lacks as not checked. */
function unlessRefused(error: unknown): null {
  if (error instanceof LineamentError) return null;
  throw error;
}

/** Returns the dataset's URN, unless the entity holds no version older than those known. */
function addVersion(store: AspectStore, entity: unknown): string[] {
  const reply = replySchema.safeParse(entity).data;
  const older = versionOf(reply?.schemaMetadata);
  const versions = store.get(reply?.urn ?? '').schemaHistory?.versions ?? [];
  if (!reply || !older || older.version >= (versions.at(-1)?.version ?? 0)) return [];
  const { fields } = reply.schemaMetadata.value;
  store.upsert(reply.urn, 'schemaHistory', { versions: [...versions, { ...older, fields }] });
  return [reply.urn];
}

function nameOf(fieldPath: string): string {
  return reduceFieldPath(fieldPath).toLowerCase();
}

/** By dataset, the columns that live assets say they read. */
function namedColumnsIn(store: AspectStore): Map<string, string[]> {
  const named = new Map<string, string[]>();
  for (const aspects of store.entities.values()) {
    for (const urn of aspects.status?.removed ? [] : fieldsReadBy(aspects)) {
      const field = parseFieldUrn(urn);
      if (field) append(named, field.parent, nameOf(field.path));
    }
  }
  return named;
}

function fieldsReadBy({ upstreamLineage, dataJobInputOutput, inputFields }: Aspects): string[] {
  return [
    ...((upstreamLineage ?? dataJobInputOutput)?.fineGrainedLineages ?? []).flatMap(
      ({ upstreams }) => upstreams ?? [],
    ),
    ...(inputFields?.fields ?? []).flatMap(({ schemaFieldUrn }) => schemaFieldUrn ?? []),
  ];
}
