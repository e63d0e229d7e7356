// What the stand-in holds: each entity's aspects, with their earlier versions and their timeseries.
import { isDeepStrictEqual } from 'node:util';
import { applyPatch } from '@/engine/catalog/aspects/patch';

export const USER = 'urn:li:corpuser:reader';
const CONNECTOR = 'urn:li:corpuser:__datahub_system';

export const typeOf = (urn) => urn.split(':')[2];
const keyAspectOf = (urn) => (typeOf(urn) === 'corpuser' ? 'corpUserKey' : `${typeOf(urn)}Key`);
export const isTimeseries = (value) => value?.timestampMillis !== undefined;

function aspectNameOf(className) {
  const name = className
    .split('.')
    .at(-1)
    .replace(/^(ML|.)/, (start) => start.toLowerCase());
  return name === 'trainingData' ? 'mlModelTrainingData' : name;
}

export function createStore(delays) {
  const entities = new Map();
  const histories = new Map();
  const createdAt = new Map();
  const lastWrites = new Map();
  const listeners = [];

  const historyOf = (urn, name) => histories.get(urn)?.[name] ?? [];

  function announce(change) {
    for (const listener of listeners) listener(change);
  }

  function save(urn, name, value, { actor = CONNECTOR, time = Date.now() } = {}) {
    if (!entities.has(urn) && name !== keyAspectOf(urn)) save(urn, keyAspectOf(urn), {}, { actor, time });
    const previous = entities.get(urn)?.[name];
    // An equal value keeps its version, and is no event.
    if (isDeepStrictEqual(previous, value)) return;
    if (!histories.has(urn)) histories.set(urn, {});
    histories.get(urn)[name] ??= [];
    const history = historyOf(urn, name);
    const entry = { value, version: history.length + 1, actor, time };
    history.push(entry);
    // A timeseries aspect yields the value that was reported last, whenever the thing itself happened.
    if (!(previous?.timestampMillis > value.timestampMillis))
      entities.set(urn, { ...entities.get(urn), [name]: value });
    announce({ urn, name, previous, ...entry });
  }

  /** A hard delete of one aspect, or of the whole entity, which is announced as the loss of its key. */
  function remove(urn, name = keyAspectOf(urn)) {
    const { [name]: previous, ...others } = entities.get(urn) ?? {};
    if (!previous) return;
    if (name === keyAspectOf(urn)) {
      entities.delete(urn);
      histories.delete(urn);
    } else {
      entities.set(urn, others);
      delete histories.get(urn)?.[name];
    }
    announce({ urn, name, previous, value: undefined, actor: CONNECTOR, time: Date.now() });
  }

  /** Takes the records of an export file. `stamp` may give their `actor` and `time`. */
  function ingest(records, stamp = {}) {
    for (const record of records) {
      const [snapshot] = Object.values(record.proposedSnapshot ?? {});
      for (const [className, value] of snapshot?.aspects.flatMap(Object.entries) ?? [])
        save(snapshot.urn, aspectNameOf(className), value, stamp);
      if (snapshot) continue;
      const { entityUrn: urn, aspectName: name, changeType, aspect } = record;
      const [current, payload] = [entities.get(urn)?.[name], aspect.json ?? JSON.parse(aspect.value)];
      if (changeType === 'CREATE' && current) continue;
      save(urn, name, changeType === 'PATCH' ? applyPatch(current, payload) : payload, stamp);
    }
  }

  /** Comes to hold just these records, by changing only what differs. */
  function replace(records) {
    const next = createStore(delays);
    next.ingest(records);
    for (const [urn, aspects] of [...entities]) {
      if (!next.get(urn)) remove(urn);
      for (const name of Object.keys(aspects))
        if (!isSameSeries(urn, name, next) || !next.get(urn)?.[name]) remove(urn, name);
    }
    for (const [urn, aspects] of next.entities)
      for (const [name, value] of Object.entries(aspects)) {
        if (!isTimeseries(value)) save(urn, name, value);
        else if (!entities.get(urn)?.[name]) for (const one of next.seriesOf(urn, name)) save(urn, name, one);
      }
  }

  const seriesOf = (urn, name) => historyOf(urn, name).map(({ value }) => value);
  const isSameSeries = (urn, name, other) =>
    !isTimeseries(entities.get(urn)?.[name]) ||
    isDeepStrictEqual(seriesOf(urn, name), other.seriesOf(urn, name));

  /** What a read by URN sees, which on a replica trails a write. */
  function visible(urn) {
    const last = lastWrites.get(urn);
    return last && Date.now() - last.at < delays.read ? last.before : entities.get(urn);
  }

  const ageOf = (urn) => Date.now() - (createdAt.get(urn) ?? 0);

  return {
    entities,
    get: (urn) => entities.get(urn),
    urns: () => [...entities.keys()],
    visible,
    ageOf,
    isIndexed: (urn) => ageOf(urn) >= delays.index,
    /** Each `{ value, version, actor, time }` that an aspect has had, oldest first. Versions count from 1. */
    historyOf,
    /** Every value of a timeseries aspect, in the order of arrival. */
    seriesOf,
    /** The listener gets `{ urn, name, value, previous, version, actor, time }`. A deletion has no value. */
    onChange: (listener) => listeners.push(listener),
    /** A write through the API, which `delays` apply to. */
    put(urn, name, value) {
      if (!entities.has(urn)) createdAt.set(urn, Date.now());
      lastWrites.set(urn, { at: Date.now(), before: visible(urn) });
      save(urn, name, value, { actor: USER });
    },
    remove,
    ingest,
    replace,
  };
}
