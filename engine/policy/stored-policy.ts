import { LineamentError } from '@/engine/base/errors';
import type { AspectStore } from '@/engine/catalog/aspects/store';
import { type Policy, parsePolicy, withoutDefaults } from './policy';

/** The dataset whose custom properties hold the policy. Released consoles and CI jobs look here, so it never moves. */
export const POLICY_URN = 'urn:li:dataset:(urn:li:dataPlatform:lineament,policy,PROD)';

const PREFIX = 'lineament.';
/** DataHub indexes each property as one term, which may not pass 32,766 bytes. */
const PIECE = /[\s\S]{1,6000}/gu;

export function policyProperties(policy: Policy, trackRecord: unknown): Record<string, string> {
  const pieces = JSON.stringify(withoutDefaults(policy)).match(PIECE) ?? [];
  return {
    [`${PREFIX}policy.pieces`]: String(pieces.length),
    ...Object.fromEntries(pieces.map((piece, at) => [`${PREFIX}policy.${at + 1}`, piece])),
    [`${PREFIX}trackRecord`]: JSON.stringify(trackRecord),
  };
}

/** The dataset's properties with ours replaced, and whatever a person wrote there kept. */
export function withStoredPolicy(
  current: { customProperties?: Record<string, unknown> | null } | undefined,
  properties: Record<string, string>,
): object {
  const theirs = Object.entries(current?.customProperties ?? {}).filter(([key]) => !key.startsWith(PREFIX));
  return {
    name: 'Lineament policy',
    description: "Lineament's policy, exceptions and dismissals, which its scans of this DataHub honour.",
    ...current,
    customProperties: { ...Object.fromEntries(theirs), ...properties },
  };
}

/**
 * Takes the policy's dataset out of the store, since it is no asset to scan. The policy is parsed on demand,
 * so that a damaged one stops only those who would use it.
 */
export function takeStoredPolicy(store: AspectStore): () => Policy | null {
  const { status, datasetProperties } = store.get(POLICY_URN);
  store.removeEntity(POLICY_URN);
  return () => (status?.removed ? null : parseStoredPolicy(datasetProperties?.customProperties));
}

export function parseStoredPolicy(properties: Record<string, unknown> | null | undefined): Policy | null {
  const count = properties?.[`${PREFIX}policy.pieces`];
  if (!properties || count === undefined) return null;
  const source = `The policy stored on ${POLICY_URN}`;
  const length = Math.min(Number(count) || 0, Object.keys(properties).length);
  const text = Array.from({ length }, (_, at) => properties[`${PREFIX}policy.${at + 1}`]).join('');
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw new LineamentError('bad-input', `${source} is not whole. Store it again, or give --policy.`);
  }
  return parsePolicy(value, source);
}
