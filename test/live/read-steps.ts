import { changedEntitiesSource } from '@/server/sources/datahub/changed-entities';
import { readDataHub } from '@/server/sources/datahub/datahub-source';
import { ChangeFeed } from '@/server/sources/datahub/feed/change-feed';
import { readSchemaVersions } from '@/server/sources/datahub/schema-versions';
import { checkTokenJobs } from '@/server/sources/datahub/token-jobs';
import { aspects } from '../records';
import { activityOf, schemaOf, startingAssets } from './assets';

const pathsOf = (schema) => schema?.fields?.map(({ fieldPath }) => fieldPath);
const scan = ({ client, storeFrom }) => storeFrom((context) => readDataHub(client, context));
const readByUrn = ({ connection, storeFrom }, urn) =>
  storeFrom(changedEntitiesSource(connection, [urn]).read);

/** Follows a topic from just before a write, and sees the kinds of event that are about one entity. */
function feedStep(name, topic, entity, write) {
  return {
    name,
    async act(session) {
      const feed = new ChangeFeed(session.client);
      const cursor = await feed.end(topic);
      await write(session);
      return { feed, cursor };
    },
    async observe({ names }, { feed, cursor }) {
      const { events } = await feed.read(topic, cursor, 1);
      return [...new Set(events.filter(({ urn }) => urn === names[entity]).map(({ kind }) => kind))];
    },
  };
}

export const READ_STEPS = [
  {
    name: 'The token can do every job',
    observe: async ({ client }) => (await checkTokenJobs(client)).filter(({ status }) => status !== 'ok'),
  },
  {
    name: 'A scan reads schemas, lineage, owners, domains and data products',
    async act({ client, names, now }) {
      for (const records of startingAssets(names, now)) await client.upsert(records);
    },
    async observe(session) {
      const [store, { source, copy, domain, dataProduct, model }] = [await scan(session), session.names];
      return {
        columns: pathsOf(store.get(source).schemaMetadata),
        upstreams: store
          .get(copy)
          .upstreamLineage?.fineGrainedLineages?.flatMap(({ upstreams }) => upstreams),
        domains: store.get(source).domains?.domains,
        stewards: store.get(domain).ownership?.owners?.map(({ typeUrn }) => typeUrn),
        products: store.get(dataProduct).dataProductProperties?.assets?.map((one) => one.destinationUrn),
        hasModel: store.entities.has(model),
      };
    },
  },
  {
    name: 'A scroll goes on from its cursor with another size of page',
    async observe({ client, names }) {
      const request = { entities: ['dataset'], aspects: ['datasetKey'] };
      let page = await client.scroll({ ...request, count: 1 });
      const urns = page.entities.map(({ urn }) => urn);
      while (page.scrollId) {
        page = await client.scroll({ ...request, count: 500, scrollId: page.scrollId });
        urns.push(...page.entities.map(({ urn }) => urn));
      }
      return {
        repeats: urns.length - new Set(urns).size,
        own: urns.filter((urn) => Object.values(names).includes(urn)),
      };
    },
  },
  {
    name: 'An entity that was never created is left out',
    observe: async ({ client, names }) =>
      (await client.batchGet('dataset', [names.policy], ['datasetKey'])).length,
  },
  {
    name: "A dataset's last change, a month's usage and its profile are read",
    async act({ client, names, now, until }) {
      for (const records of activityOf(names, now)) await client.upsert(records);
      // The profile is written last. DataHub may cache a month's usage, so that must not be asked for too soon.
      await until(async () => (await client.batchGet('dataset', [names.busy], ['datasetProfile'])).length);
    },
    async observe(session) {
      const { busy } = session.names;
      const { operation, monthUsage, datasetProfile } = (await readByUrn(session, busy)).get(busy);
      const hoursAgo = (session.now - operation?.lastUpdatedTimestamp) / 3_600_000;
      return {
        lastChange: `${operation?.operationType}, ${hoursAgo} hours ago`,
        monthUsage,
        profile: datasetProfile?.fieldProfiles,
      };
    },
  },
  feedStep('The feed announces a new schema', 'versioned', 'busy', ({ client, names }) =>
    client.upsert(aspects(names.busy, schemaOf('email', 'added'))),
  ),
  feedStep('The feed announces a new profile', 'timeseries', 'busy', ({ client, names, now }) =>
    client.upsert(aspects(names.busy, { datasetProfile: { timestampMillis: now + 1, rowCount: 1 } })),
  ),
  {
    name: 'An earlier schema is read, with its author and time',
    async observe(session) {
      const store = await readByUrn(session, session.names.busy);
      await readSchemaVersions(session.client, { store, onProgress() {} });
      const versions = store.get(session.names.busy).schemaHistory?.versions ?? [];
      return versions.map((one) => ({
        version: one.version,
        columns: pathsOf(one),
        isStamped: Boolean(one.at && one.by),
      }));
    },
  },
  {
    name: 'A scan sees a dataset that is soft-deleted',
    act: ({ client, names }) => client.upsert(aspects(names.busy, { status: { removed: true } })),
    observe: async (session) => (await scan(session)).get(session.names.busy).status,
  },
  feedStep('The feed announces a hard delete', 'versioned', 'busy', ({ hardDelete, names }) =>
    hardDelete(names.busy),
  ),
];
