// `GET /openapi/v1/events/poll`, as DataHub's ExternalEventsController and KafkaExternalEventsPollHandler answer it.
import { setTimeout as sleep } from 'node:timers/promises';
import { isTimeseries, typeOf, USER } from './store';

const VERSIONED = 'MetadataChangeLog_Versioned_v1';
const TIMESERIES = 'MetadataChangeLog_Timeseries_v1';
const NO_RUN = 'no-run-id-provided';
const PARTITIONS = 3;
const CONSUMERS = 5;

const partitionOf = (urn) =>
  [...urn].reduce((sum, character) => sum + character.charCodeAt(0), 0) % PARTITIONS;

/** Avro's JSON wraps what is optional, and spells bytes as one character each. */
function encode({ urn, name, value, previous, actor, time, runId }) {
  const aspect = (json) =>
    json === undefined
      ? null
      : {
          'com.linkedin.pegasus2avro.mxe.GenericAspect': {
            value: Buffer.from(JSON.stringify(json)).toString('latin1'),
            contentType: 'application/json',
          },
        };
  return JSON.stringify({
    entityType: typeOf(urn),
    entityUrn: { string: urn },
    entityKeyAspect: null,
    changeType: value === undefined ? 'DELETE' : 'UPSERT',
    aspectName: { string: name },
    aspect: aspect(value),
    systemMetadata:
      value === undefined
        ? null
        : { 'com.linkedin.pegasus2avro.mxe.SystemMetadata': { runId: { string: runId } } },
    previousAspectValue: aspect(previous),
    created: { 'com.linkedin.pegasus2avro.common.AuditStamp': { time, actor, impersonator: null } },
  });
}

export function changeFeed({ store }) {
  const newTopics = () =>
    Object.fromEntries(
      [VERSIONED, TIMESERIES].map((topic) => [
        topic,
        Array.from({ length: PARTITIONS }, (_, at) => ({ name: `${topic}-${at}`, first: 0, events: [] })),
      ]),
    );
  let topics = newTopics();
  let runId = NO_RUN;
  const endOf = ({ first, events }) => first + events.length;
  const announce = (aspectName, json) =>
    store.ingest([{ entityUrn: `urn:li:dataHubExecutionRequest:${runId}`, aspectName, aspect: { json } }]);

  const feed = {
    /** By default only an admin may read the feed. Nothing is kept of what happens before this is set. */
    isGranted: false,
    isDisabled: false,
    /** How long a second of `pollTimeoutSeconds` lasts. */
    secondMs: 5,
    /** Consumers that other readers hold, or that a poll does. */
    busy: 0,
    mostBusy: 0,
    /** Retention deletes all that there is. */
    expire() {
      for (const partition of Object.values(topics).flat())
        Object.assign(partition, { first: endOf(partition), events: [] });
    },
    /** The topics are made anew, and count from zero. */
    reset() {
      topics = newTopics();
    },
    /** Until `endRun`, what is ingested belongs to this run, which records itself as `datahub ingest` does. */
    startRun(id) {
      runId = id;
      announce('dataHubExecutionRequestInput', { task: 'CLI Ingestion' });
    },
    endRun() {
      announce('dataHubExecutionRequestResult', { status: 'SUCCESS' });
      runId = NO_RUN;
    },
  };

  store.onChange((change) => {
    // Deleting timeseries values is no event.
    if (!feed.isGranted || (change.value === undefined && isTimeseries(change.previous))) return;
    const topic = isTimeseries(change.value) ? TIMESERIES : VERSIONED;
    topics[topic][partitionOf(change.urn)].events.push({
      ...change,
      runId: change.actor === USER ? NO_RUN : runId,
    });
  });

  async function poll(topic, given, limit, waitMs) {
    // Without a cursor it starts at the end.
    const offsets = given ?? Object.fromEntries(topics[topic].map((one) => [one.name, endOf(one)]));
    // So it does from an offset that is out of range, but that stays in the reply until an event arrives.
    const next = topics[topic].map((one) =>
      offsets[one.name] >= one.first && offsets[one.name] <= endOf(one) ? offsets[one.name] : endOf(one),
    );
    const events = [];
    const deadline = Date.now() + waitMs;
    // It answers once it has `limit` events, and not at the first.
    for (let isLast = waitMs === 0; !isLast; ) {
      isLast = Date.now() >= deadline;
      for (const [at, one] of topics[topic].entries()) {
        const start = Math.max(next[at], one.first) - one.first;
        const taken = one.events.slice(start, start + limit - events.length);
        if (taken.length > 0) offsets[one.name] = next[at] = one.first + start + taken.length;
        events.push(...taken);
      }
      if (events.length >= limit) break;
      if (!isLast) await sleep(Math.max(0, Math.min(50, deadline - Date.now())), undefined, { ref: false });
    }
    return {
      offsetId: Buffer.from(JSON.stringify(offsets)).toString('base64'),
      count: events.length,
      events: events.map((event) => ({ contentType: 'application/json', value: encode(event) })),
    };
  }

  async function answer({ query }) {
    if (feed.isDisabled)
      return [503, { errorMessage: 'Events poll API is disabled (eventsApi.enabled=false)' }];
    if (!feed.isGranted) return [403, ''];
    if (feed.busy >= CONSUMERS)
      return [429, { errorMessage: 'Too many simultaneous requests, retry again later.' }];
    const cursor = query.get('offsetId');
    let offsets = null;
    try {
      offsets = cursor && JSON.parse(Buffer.from(cursor, 'base64').toString());
    } catch {
      const errorMessage = `An unexpected error occurred: Failed to decode and parse offsetId: ${cursor}`;
      return [500, { errorMessage }];
    }
    const limit = Math.min(5000, Number(query.get('limit') ?? 100));
    const seconds = Math.min(10, Number(query.get('pollTimeoutSeconds') ?? 5));
    feed.mostBusy = Math.max(feed.mostBusy, ++feed.busy);
    try {
      return [200, await poll(query.get('topic'), offsets, limit, seconds * feed.secondMs)];
    } finally {
      feed.busy--;
    }
  }

  return { routes: [{ method: 'GET', path: /^\/openapi\/v1\/events\/poll$/, answer }], controls: { feed } };
}
