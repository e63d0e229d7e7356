import { isRecord } from '@/engine/base/collections';
import { isSameJson } from '@/engine/base/same-json';
import { MalformedRecord } from './malformed-record';
import { applyPatch } from './patch';
import { ASPECT_SCHEMAS, type Aspect, type AspectName, type Aspects } from './schemas';
import { dataChangeOf, plausibleTime } from './times';
import { mergeUsage } from './usage-buckets';

const NO_ASPECTS: Aspects = Object.freeze({});

/** The current aspects of every entity. Every source fills one of these, and the Catalog is built from it. */
export class AspectStore {
  readonly entities = new Map<string, Aspects>();
  /** Aspects whose latest record could not be read, so that what is held of them is missing or out of date. */
  readonly unreadable = new Map<string, Set<AspectName>>();
  /** How many malformed records do not even say which entity they were about. */
  lostRecords = 0;
  /** When the source was in this state, in milliseconds since 1970, if it says. */
  takenAt: number | null = null;

  /** The source was taken no earlier than anything that it observed. */
  noteObservation(time: unknown): void {
    const observedAt = plausibleTime(time);
    if (observedAt !== null && observedAt > (this.takenAt ?? 0)) this.takenAt = observedAt;
  }

  /** One that can be written to without changing this. They share the aspects' values, which a write replaces whole. */
  copy(): AspectStore {
    const copy = new AspectStore();
    copy.add(this);
    return copy;
  }

  /** Takes in copies of another store's entities, which this one must not hold yet. */
  add({ entities, unreadable, lostRecords, takenAt }: AspectStore): void {
    for (const [urn, aspects] of entities) this.entities.set(urn, { ...aspects });
    for (const [urn, names] of unreadable)
      this.unreadable.set(urn, new Set([...(this.unreadable.get(urn) ?? []), ...names]));
    this.lostRecords += lostRecords;
    this.takenAt ??= takenAt;
  }

  /** Takes each aspect that is unchanged from an earlier reading, so that whatever compares the two later ends at once. */
  shareWith(earlier: AspectStore): void {
    for (const [urn, aspects] of this.entities) {
      const [own, theirs]: Record<string, unknown>[] = [aspects, earlier.get(urn)];
      for (const name in own) if (isSameJson(own[name], theirs?.[name])) own[name] = theirs?.[name];
    }
  }

  get(urn: string): Aspects {
    return this.entities.get(urn) ?? NO_ASPECTS;
  }

  /** Records that the entity exists, even if none of its aspects matter here. */
  touch(urn: string): Aspects {
    let aspects = this.entities.get(urn);
    if (!aspects) {
      aspects = {};
      this.entities.set(urn, aspects);
    }
    return aspects;
  }

  upsert(urn: string, name: AspectName, value: unknown): void {
    this.write(urn, name, value);
    this.unreadable.get(urn)?.delete(name);
  }

  /** A patch builds on what is held, so it does not make up for a record that was lost. */
  patch(urn: string, name: AspectName, payload: unknown): void {
    this.write(urn, name, applyPatch(this.get(urn)[name], payload));
  }

  removeAspect(urn: string, name: AspectName): void {
    delete this.entities.get(urn)?.[name];
    this.unreadable.get(urn)?.delete(name);
  }

  removeEntity(urn: string): void {
    this.entities.delete(urn);
    this.unreadable.delete(urn);
  }

  markUnreadable(urn: string, name: AspectName): void {
    this.unreadable.set(urn, (this.unreadable.get(urn) ?? new Set<AspectName>()).add(name));
  }

  private write(urn: string, name: AspectName, value: unknown): void {
    const parsed = ASPECT_SCHEMAS[name].safeParse(value);
    if (!parsed.success) {
      const [issue] = parsed.error.issues;
      throw new MalformedRecord(`${[name, ...(issue?.path ?? [])].join('.')}: ${issue?.message}`);
    }
    const aspects: Record<string, unknown> = this.touch(urn);
    if (name === 'datasetUsageStatistics')
      aspects[name] = mergeUsage(this.get(urn)[name], parsed.data as Aspect<typeof name>);
    else if (name === 'datasetProfile')
      aspects[name] = mergeProfiles(this.get(urn)[name], parsed.data as Aspect<typeof name>);
    // A timeseries aspect accumulates in any order, and of the others only the latest value is wanted.
    else if (timeOf(name, parsed.data) >= timeOf(name, aspects[name])) aspects[name] = parsed.data;
  }
}

function mergeProfiles(
  held: Aspect<'datasetProfile'> | undefined,
  fresh: Aspect<'datasetProfile'>,
): Aspect<'datasetProfile'> {
  if (!held) return fresh;
  const step = (fresh.timestampMillis ?? 0) - (held.timestampMillis ?? 0);
  const latest = step >= 0 ? fresh : held;
  return step !== 0 || held.hasEarlier ? { ...latest, hasEarlier: true } : latest;
}

function timeOf(name: AspectName, aspect: unknown): number {
  // Operations are reported late and in batches, so the last report need not be the last change.
  if (name === 'operation') return dataChangeOf(aspect as Aspect<'operation'> | undefined) ?? 0;
  return isRecord(aspect) && typeof aspect.timestampMillis === 'number' ? aspect.timestampMillis : 0;
}
