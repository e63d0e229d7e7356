import { isRecord } from '@/engine/base/collections';
import { applyDamageRecord } from './damage-record';
import { isKnownEntityType, keyAspectOf, urnFromKey } from './key-aspect';
import { MalformedRecord } from './malformed-record';
import { noteSchemaVersion } from './schema-history';
import { ASPECT_NAMES, type AspectName, type Aspects, isAspectName } from './schemas';
import type { AspectStore } from './store';
import { entityTypeOf } from './urn';

type Json = Record<string, unknown>;

/** The longest that the console's API takes. */
const MAX_URN_LENGTH = 4000;

/** The entity that a record is about. A `urn` deeper in it, as of a glossary term, is another's. */
const SUBJECT = /(?:"entityUrn"|(?:^\s*|Snapshot"\s*:\s*)\{\s*"urn")\s*:\s*"(urn:li:[^"]+)"/g;

export function looksLikeRecord(value: unknown): value is Json {
  if (!isRecord(value)) return false;
  const isEntity = typeof value.urn === 'string' && entityTypeOf(value.urn) !== null;
  return isEntity || 'proposedSnapshot' in value || 'aspectName' in value;
}

/**
 * Applies one record: a snapshot event (MCE), a change proposal (MCP) or an entity from the OpenAPI scroll.
 * Throws MalformedRecord, after keeping whatever part of the record could be read, and noting what was lost.
 */
export function applyRecord(store: AspectStore, record: unknown): void {
  if (!looksLikeRecord(record)) throw lostRecord(store, 'it is neither an MCE nor an MCP record');
  if (applyDamageRecord(store, record)) return;
  noteObservation(store, record);
  if ('proposedSnapshot' in record) applySnapshot(store, record);
  else if ('aspectName' in record) applyProposal(store, record);
  else applyEntity(store, record);
}

/** Marks what a record that is not JSON was about, so that its loss is not mistaken for a missing owner or label. */
export function noteUnparsed(store: AspectStore, text: string): void {
  const valuesOf = (pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, value = '']) => value);
  const [urn, ...others] = valuesOf(SUBJECT);
  const names = valuesOf(/"aspectName"\s*:\s*"(\w+)"/g);
  // Records that have run together may have lost a whole one between them.
  if (urn === undefined || others.length > 0 || names.length > 1) store.lostRecords++;
  else markUnreadable(store, urn, names[0]);
}

/** With no name, the record may have held any aspect. */
function markUnreadable(store: AspectStore, urn: string, named?: string): void {
  for (const name of ASPECT_NAMES) if (named === undefined || name === named) store.markUnreadable(urn, name);
}

function lostRecord(store: AspectStore, reason: string): MalformedRecord {
  store.lostRecords++;
  return new MalformedRecord(reason);
}

/** An entity in the form that `applyRecord` reads back. */
export function toRecord(urn: string, aspects: Aspects): Json {
  const record: Json = { urn };
  for (const [name, value] of Object.entries(aspects)) record[name] = { value };
  return record;
}

/** A record that says only when its file was taken. It names no entity that Lineament keeps. */
export function toDateRecord(takenAt: number): Json {
  return { urn: 'urn:li:snapshot:taken', systemMetadata: { lastObserved: takenAt } };
}

function noteObservation(store: AspectStore, holder: unknown): void {
  if (isRecord(holder) && isRecord(holder.systemMetadata))
    store.noteObservation(holder.systemMetadata.lastObserved);
}

// An MCE names aspects by class, and `MLModelProperties` is `mlModelProperties`.
const ASPECT_BY_CLASS = new Map<string, AspectName>([
  ...ASPECT_NAMES.map((name): [string, AspectName] => [name.toLowerCase(), name]),
  ['trainingdata', 'mlModelTrainingData'],
]);

function applySnapshot(store: AspectStore, event: Json): void {
  const union = event.proposedSnapshot;
  const snapshot = isRecord(union) ? Object.values(union)[0] : undefined;
  if (!isRecord(snapshot)) throw lostRecord(store, 'its snapshot has no list of aspects');
  const urn = wantedUrn(store, snapshot.urn);
  if (urn === null) return;
  const members = Array.isArray(snapshot.aspects) ? snapshot.aspects : [null];
  const isWhole = members.every(isRecord);
  if (!isWhole) markUnreadable(store, urn);
  upsertAll(
    store,
    urn,
    members
      .filter(isRecord)
      .flatMap(Object.entries)
      .map(([type, value]) => [
        ASPECT_BY_CLASS.get(type.slice(type.lastIndexOf('.') + 1).toLowerCase()),
        value,
        event,
      ]),
  );
  if (!isWhole) throw new MalformedRecord('its snapshot has no list of aspects');
}

function applyEntity(store: AspectStore, entity: Json): void {
  for (const envelope of Object.values(entity)) noteObservation(store, envelope);
  const urn = wantedUrn(store, entity.urn);
  if (urn === null) return;
  upsertAll(
    store,
    urn,
    Object.entries(entity).map(([name, envelope]) => [
      isAspectName(name) && envelope !== null ? name : undefined,
      isRecord(envelope) ? envelope.value : envelope,
      isRecord(envelope) ? envelope : {},
    ]),
  );
}

function upsertAll(
  store: AspectStore,
  urn: string,
  aspects: [AspectName | undefined, value: unknown, holder: Json][],
): void {
  store.touch(urn);
  let failure: unknown;
  for (const [name, value, holder] of aspects) {
    if (name === undefined) continue;
    try {
      upsert(store, urn, name, value, holder);
    } catch (error) {
      store.markUnreadable(urn, name);
      failure ??= error;
    }
  }
  if (failure) throw failure;
}

/** `holder` is the record or envelope that the value came in. */
function upsert(store: AspectStore, urn: string, name: AspectName, value: unknown, holder: Json): void {
  const former = name === 'schemaMetadata' ? store.get(urn)[name] : undefined;
  store.upsert(urn, name, value);
  if (name === 'schemaMetadata') noteSchemaVersion(store, urn, former, holder);
}

function applyProposal(store: AspectStore, proposal: Json): void {
  const { entityType, entityUrn, entityKeyAspect, aspectName } = proposal;
  const isKeyed = !entityUrn && typeof entityType === 'string' && isRecord(entityKeyAspect);
  if (isKeyed && !isKnownEntityType(entityType)) return;
  const urn = wantedUrn(store, isKeyed ? urnFromKey(entityType, keyIn(entityKeyAspect)) : entityUrn);
  if (urn === null) return;

  const name = typeof aspectName === 'string' && isAspectName(aspectName) ? aspectName : null;
  if (proposal.changeType === 'DELETE') {
    if (name) store.removeAspect(urn, name);
    else if (!aspectName || aspectName === keyAspectOf(entityTypeOf(urn) ?? '')) store.removeEntity(urn);
  } else if (name) {
    writeAspect(store, urn, name, proposal);
  } else if (typeof aspectName === 'string') {
    store.touch(urn);
  } else {
    markUnreadable(store, urn);
    throw new MalformedRecord('it names no aspect');
  }
}

function writeAspect(store: AspectStore, urn: string, name: AspectName, proposal: Json): void {
  const { changeType, aspect } = proposal;
  try {
    if (changeType === 'PATCH') store.patch(urn, name, payloadOf(aspect));
    else if (changeType !== 'CREATE' || !store.get(urn)[name])
      upsert(store, urn, name, payloadOf(aspect), proposal);
  } catch (error) {
    store.markUnreadable(urn, name);
    throw error;
  }
}

/** The URN, or null for a type of entity that Lineament ignores. */
function wantedUrn(store: AspectStore, urn: unknown): string | null {
  const type = typeof urn === 'string' ? entityTypeOf(urn) : null;
  if (typeof urn !== 'string' || type === null) throw lostRecord(store, 'it has no valid URN');
  if (urn.length > MAX_URN_LENGTH) throw lostRecord(store, 'its URN is longer than 4,000 characters');
  return isKnownEntityType(type) ? urn : null;
}

/** A key that cannot be read makes no URN. */
function keyIn(envelope: Json): unknown {
  try {
    return payloadOf(envelope);
  } catch {
    return null;
  }
}

/** A proposal carries its aspect as `{json: {...}}` or as `{value: "<JSON text>"}`. */
function payloadOf(envelope: unknown): unknown {
  if (!isRecord(envelope)) throw new MalformedRecord('it has no aspect');
  if ('json' in envelope) return envelope.json;
  if (typeof envelope.value !== 'string') throw new MalformedRecord('its aspect has neither json nor value');
  try {
    return JSON.parse(envelope.value);
  } catch {
    throw new MalformedRecord("its aspect's value is not valid JSON");
  }
}
