import * as z from 'zod';
import { isPresent, unique } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { entityTypeOf } from '@/engine/catalog/aspects/urn';
import type { Need } from '@/engine/writeback/privileges';
import type { DataHubClient } from './client';
import { grantedPrivilegesQuery } from './operations';

/** Where authentication is off, as on a quickstart, every caller is this user. It is above all policies. */
const SYSTEM_USER = 'urn:li:corpuser:__datahub_system';
/** Each costs DataHub a pass over its policies. Any further entity is taken to be like the rest of its type. */
const MAX_ENTITIES = 100;

const NAME = 'lineament-probe';
const PLATFORM = 'urn:li:dataPlatform:lineament';
const DATASET = `urn:li:dataset:(${PLATFORM},${NAME},PROD)`;

/** For each type, its name in GraphQL and an entity that does not exist, so that no policy singles it out. */
export const PROBES = {
  assertion: ['ASSERTION', `urn:li:assertion:${NAME}`],
  chart: ['CHART', `urn:li:chart:(lineament,${NAME})`],
  dashboard: ['DASHBOARD', `urn:li:dashboard:(lineament,${NAME})`],
  dataContract: ['DATA_CONTRACT', `urn:li:dataContract:${NAME}`],
  dataJob: ['DATA_JOB', `urn:li:dataJob:(urn:li:dataFlow:(lineament,${NAME},PROD),${NAME})`],
  dataProcessInstance: ['DATA_PROCESS_INSTANCE', `urn:li:dataProcessInstance:${NAME}`],
  dataset: ['DATASET', DATASET],
  document: ['DOCUMENT', `urn:li:document:${NAME}`],
  incident: ['INCIDENT', `urn:li:incident:${NAME}`],
  mlFeature: ['MLFEATURE', `urn:li:mlFeature:(lineament,${NAME})`],
  mlModel: ['MLMODEL', `urn:li:mlModel:(${PLATFORM},${NAME},PROD)`],
  mlPrimaryKey: ['MLPRIMARY_KEY', `urn:li:mlPrimaryKey:(lineament,${NAME})`],
  schemaField: ['SCHEMA_FIELD', `urn:li:schemaField:(${DATASET},${NAME})`],
  structuredProperty: ['STRUCTURED_PROPERTY', `urn:li:structuredProperty:${NAME}`],
  tag: ['TAG', `urn:li:tag:${NAME}`],
} as const;

const PROBE_BY_TYPE = new Map<string | null, readonly [string, string]>(Object.entries(PROBES));
const probeOf = (urn: string): readonly [string, string] | undefined => PROBE_BY_TYPE.get(entityTypeOf(urn));

const replySchema = z.record(z.string(), z.object({ privileges: z.array(z.string()) }).nullable());

/** Whether DataHub's policies meet a need. Null where it does not say. */
export type IsGranted = (need: Need) => boolean | null;

/** The answer ignores any plug-in that authorises too, so it is grounds for a warning and no more. */
export async function askPrivileges(client: DataHubClient, needs: readonly Need[]): Promise<IsGranted> {
  const granted = new Map<string, string[]>();
  const isGranted: IsGranted = ({ urn, anyOf }) => {
    const held = granted.get(urn) ?? granted.get(probeOf(urn)?.[1] ?? '');
    return held ? anyOf.some((privilege) => held.includes(privilege)) : null;
  };
  if (needs.length === 0) return isGranted;

  try {
    const { urn: actorUrn } = await client.whoAmI();
    if (actorUrn === SYSTEM_USER) return () => true;
    const ask = async (urns: string[]): Promise<void> => {
      if (urns.length === 0) return;
      const inputs = urns.map((resourceUrn, at) => [
        `on${at}`,
        { actorUrn, resourceSpec: { resourceType: probeOf(resourceUrn)?.[0], resourceUrn } },
      ]);
      const query = grantedPrivilegesQuery(urns.length);
      const options = { action: "list the token's privileges" };
      const { data } = await client.query(query, Object.fromEntries(inputs), replySchema, options);
      for (const [at, urn] of urns.entries()) {
        const held = data[`on${at}`]?.privileges;
        if (held) granted.set(urn, held);
      }
    };
    await ask(unique(needs.map(({ urn }) => probeOf(urn)?.[1]).filter(isPresent)));
    // A policy may cover only some entities, such as those of one domain or one owner.
    const doubtful = needs.filter((need) => isGranted(need) === false && !granted.has(need.urn));
    await ask(unique(doubtful.map(({ urn }) => urn)).slice(0, MAX_ENTITIES));
  } catch (error) {
    if (!(error instanceof LineamentError)) throw error;
  }
  return isGranted;
}
