import * as z from 'zod';
import { isRecord } from '@/engine/base/collections';
import { MAX_DEPTH } from '@/engine/base/nesting';
import { MalformedRecord } from './malformed-record';
import type { FineGrainedLineage } from './schemas';

// DataHub's PATCH looks like JSON Patch but addresses array members by key, not by index,
// so JSON Patch libraries cannot apply it. See mcp_patch_builder.py in DataHub.

const operations = z.array(
  z.object({
    op: z.enum(['add', 'remove', 'replace']),
    path: z.string().refine((path) => path.split('/').length <= MAX_DEPTH),
    value: z.unknown().optional(),
  }),
);
const patchPayload = z.union([
  operations.transform((patch) => ({ patch, arrayPrimaryKeys: undefined })),
  z.object({ patch: operations, arrayPrimaryKeys: z.record(z.string(), z.array(z.string())).nullish() }),
]);

type Node = Record<string, unknown>;
type ArrayKeys = ReadonlyMap<string, readonly string[]>;
interface Change {
  remove: boolean;
  value: unknown;
}

/** The fields that identify each array's members. No fields means that a member is its own key. */
const DEFAULT_KEYS: ArrayKeys = new Map([
  ['upstreams', ['dataset']],
  ['tags', ['tag']],
  ['terms', ['urn']],
  ['owners', ['owner', 'type']],
  ['properties', ['propertyUrn']],
  ['fields', ['fieldPath']],
  ['editableSchemaFieldInfo', ['fieldPath']],
  ...['inputDataset', 'outputDataset', 'inputDatajob', 'input', 'output', 'chart', 'dataset'].map(
    (name): [string, string[]] => [`${name}Edges`, ['destinationUrn']],
  ),
  ...['dashboards', 'datasetUpstreams', 'fieldUpstreams', 'derivedFrom', 'assets'].map(
    (name): [string, string[]] => [name, ['destinationUrn']],
  ),
  ...['siblings', 'domains', 'charts', 'datasets', 'inputs', 'inputDatasets', 'outputDatasets'].map(
    (name): [string, string[]] => [name, []],
  ),
]);

/** Returns the patched aspect, leaving `current` as it was. */
export function applyPatch(current: unknown, payload: unknown): unknown {
  const parsed = patchPayload.safeParse(payload);
  if (!parsed.success) throw new MalformedRecord('the patch is not a list of add and remove operations');
  const keys = new Map([...DEFAULT_KEYS, ...Object.entries(parsed.data.arrayPrimaryKeys ?? {})]);
  const aspect: Node = isRecord(current) ? structuredClone(current) : {};
  for (const { op, path, value } of parsed.data.patch) {
    const segments = path.split('/').slice(1).map(unescapeSegment);
    if (segments.length === 0 || segments.includes('__proto__')) {
      throw new MalformedRecord('a patch path does not name a field');
    }
    patchObject(aspect, segments, { remove: op === 'remove', value }, keys);
  }
  return aspect;
}

function unescapeSegment(segment: string): string {
  return segment.replaceAll('~1', '/').replaceAll('~0', '~');
}

function patchObject(node: Node, [field = '', ...rest]: string[], change: Change, keys: ArrayKeys): void {
  const child = node[field];
  if (rest.length === 0) {
    node[field] = change.remove ? undefined : change.value;
  } else if (field === 'fineGrainedLineages') {
    node[field] = patchColumnLineage(Array.isArray(child) ? child : [], rest, change);
  } else if (keys.has(field) || Array.isArray(child)) {
    node[field] = patchArray(Array.isArray(child) ? child : [], keys.get(field) ?? [], rest, change, keys);
  } else if (isRecord(child) || !change.remove) {
    const target = isRecord(child) ? child : {};
    patchObject(target, rest, change, keys);
    node[field] = target;
  }
}

function patchArray(
  members: unknown[],
  keyFields: readonly string[],
  segments: string[],
  change: Change,
  keys: ArrayKeys,
): unknown[] {
  // Keys such as `attribution␟source` name fields that parsing dropped; they cannot tell members apart.
  const identity = keyFields
    .map((field, at): [string, string | undefined] => [field, segments[at]])
    .filter(([field, key]) => key !== undefined && !/␟|^typeUrn$/.test(field));
  const matches = (member: unknown): boolean => {
    if (keyFields.length === 0) return (isRecord(member) ? member.string : member) === segments[0];
    return isRecord(member) && identity.every(([field, key]) => member[field] === key);
  };

  const inner = segments.slice(Math.max(keyFields.length, 1));
  // Owners take further key segments, and a blank one stands for a key that is not set.
  if (inner.length === 0 || keyFields.includes('owner') || inner.every((segment) => segment === '')) {
    const others = members.filter((member) => !matches(member));
    return change.remove ? others : [...others, change.value];
  }
  const existing = members.find(matches);
  if (isRecord(existing)) {
    patchObject(existing, inner, change, keys);
    return members;
  }
  if (change.remove) return members;
  const created: Node = Object.fromEntries(identity);
  patchObject(created, inner, change, keys);
  return [...members, created];
}

/** The path is `<operation>/<downstream>/<query>/<upstream>`, with NONE for a blank. */
function patchColumnLineage(
  entries: FineGrainedLineage[],
  [operation, downstream = '', query = 'NONE', upstream]: string[],
  change: Change,
): FineGrainedLineage[] {
  const at = entries.findIndex(
    (entry) =>
      entry.downstreams?.[0] === downstream &&
      (entry.transformOperation || 'NONE') === operation &&
      (entry.query || 'NONE') === query,
  );
  const others =
    upstream === undefined ? [] : (entries[at]?.upstreams ?? []).filter((urn) => urn !== upstream);
  if (change.remove && at === -1) return entries;
  if (change.remove && others.length === 0) return entries.toSpliced(at, 1);
  if (!change.remove && upstream === undefined) {
    throw new MalformedRecord('a column lineage patch names no upstream column');
  }
  const score = isRecord(change.value) ? change.value.confidenceScore : undefined;
  entries[at === -1 ? entries.length : at] = {
    transformOperation: operation === 'NONE' ? null : operation,
    query: query === 'NONE' ? null : query,
    downstreams: entries[at]?.downstreams ?? [downstream],
    upstreams: change.remove || upstream === undefined ? others : [...others, upstream],
    confidenceScore: typeof score === 'number' ? score : entries[at]?.confidenceScore,
  };
  return entries;
}
