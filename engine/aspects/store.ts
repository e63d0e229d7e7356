import { isRecord } from '@/engine/util/collections';
import { MalformedRecord } from './malformed-record';
import { applyPatch } from './patch';
import { ASPECT_SCHEMAS, type Aspect, type AspectName, type Aspects } from './schemas';
import { dataChangeOf, plausibleTime } from './times';

const NO_ASPECTS: Aspects = Object.freeze({});

/** The current aspects of every entity. Every source fills one of these, and the Catalog is built from it. */
export class AspectStore {
  readonly entities = new Map<string, Aspects>();
  /** Aspects that a source held only in a form that could not be read. */
  readonly unreadable = new Map<string, Set<AspectName>>();
  /** When the source was in this state, in milliseconds since 1970, if it says. */
  takenAt: number | null = null;

  /** The source was taken no earlier than anything that it observed. */
  noteObservation(time: unknown): void {
    const observedAt = plausibleTime(time);
    if (observedAt !== null && observedAt > (this.takenAt ?? 0)) this.takenAt = observedAt;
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
    const parsed = ASPECT_SCHEMAS[name].safeParse(value);
    if (!parsed.success) {
      const [issue] = parsed.error.issues;
      throw new MalformedRecord(`${[name, ...(issue?.path ?? [])].join('.')}: ${issue?.message}`);
    }
    const aspects: Record<string, unknown> = this.touch(urn);
    // A timeseries aspect accumulates in any order, and only its latest value is wanted.
    if (timeOf(name, parsed.data) >= timeOf(name, aspects[name])) aspects[name] = parsed.data;
    this.unreadable.get(urn)?.delete(name);
  }

  patch(urn: string, name: AspectName, payload: unknown): void {
    this.upsert(urn, name, applyPatch(this.get(urn)[name], payload));
  }

  removeAspect(urn: string, name: AspectName): void {
    delete this.entities.get(urn)?.[name];
  }

  removeEntity(urn: string): void {
    this.entities.delete(urn);
  }

  markUnreadable(urn: string, name: AspectName): void {
    if (this.get(urn)[name]) return;
    this.unreadable.set(urn, (this.unreadable.get(urn) ?? new Set<AspectName>()).add(name));
  }
}

function timeOf(name: AspectName, aspect: unknown): number {
  // Operations are reported late and in batches, so the last report need not be the last change.
  if (name === 'operation') return dataChangeOf(aspect as Aspect<'operation'> | undefined) ?? 0;
  return isRecord(aspect) && typeof aspect.timestampMillis === 'number' ? aspect.timestampMillis : 0;
}
