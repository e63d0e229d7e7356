// A stand-in for DataHub's HTTP API, written from a reading of DataHub's source. It keeps the quirks
// that would trip a naive client, each named where it is reproduced.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { buildSchema, GraphQLError, graphql } from 'graphql';
import { applyPatch } from '@/engine/catalog/aspects/patch';
import { createWrites, MUTATION_TYPES } from './stand-in-writes';

export const TOKEN = 'eyJ.stand-in.token';

const SCHEMA = buildSchema(`
  type CorpUser { urn: String!, username: String! }
  type AuthenticatedUser { corpUser: CorpUser! }
  type DataContract { urn: String! }
  type Dataset { contract: DataContract }
  type Query { me: AuthenticatedUser, dataset(urn: String!): Dataset }
  ${MUTATION_TYPES}`);

const typeOf = (urn) => urn.split(':')[2];
const keyAspectOf = (urn) => (typeOf(urn) === 'corpuser' ? 'corpUserKey' : `${typeOf(urn)}Key`);

function ingest(records, entities = new Map()) {
  const aspectsOf = (urn) => entities.get(urn) ?? entities.set(urn, { [keyAspectOf(urn)]: {} }).get(urn);
  for (const record of records) {
    const [snapshot] = Object.values(record.proposedSnapshot ?? {});
    for (const [type, value] of snapshot?.aspects.flatMap(Object.entries) ?? []) {
      const name = type
        .split('.')
        .at(-1)
        .replace(/^(ML|.)/, (start) => start.toLowerCase());
      aspectsOf(snapshot.urn)[name === 'trainingData' ? 'mlModelTrainingData' : name] = value;
    }
    if (snapshot) continue;
    const aspects = aspectsOf(record.entityUrn);
    const [current, payload] = [
      aspects[record.aspectName],
      record.aspect.json ?? JSON.parse(record.aspect.value),
    ];
    if (record.changeType === 'CREATE' && current) continue;
    // A timeseries aspect yields its latest value.
    if (current?.timestampMillis > payload.timestampMillis) continue;
    aspects[record.aspectName] = record.changeType === 'PATCH' ? applyPatch(current, payload) : payload;
  }
  return entities;
}

/**
 * `front` is `gms`, `frontend` or `cloud`. `mostPerPage` makes a small catalog take several pages.
 * Set `intercept(request, response)` to answer a request yourself, returning true.
 * Set `sabotage(step)` to fail a request by name: return a status, `graphql-500` or `lost-reply`.
 * `delays`, in milliseconds: an `edit` holds its aspect, the `index` trails a new entity, a `definition` stays
 * unknown, and a `read` by URN trails a write, as it does on a replica.
 */
export async function startStandIn(
  records,
  { front = 'gms', version = 'v1.5.0', mostPerPage = 10_000 } = {},
) {
  let entities = ingest(records);
  const standIn = {
    url: '',
    requests: [],
    unreadableUrn: null,
    deniesGraphql: false,
    intercept: null,
    sabotage: null,
    delays: { edit: 1, index: 0, definition: 0, read: 0 },
    /** Every write that arrived, as `{ name, body }`. */
    writes: [],
    get entities() {
      return entities;
    },
    ingest(moreRecords) {
      ingest(moreRecords, entities);
    },
    replace(newRecords) {
      entities = ingest(newRecords);
    },
    async stop() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };

  const createdAt = new Map();
  const lastWrites = new Map();
  const store = {
    get: (urn) => entities.get(urn),
    urns: () => [...entities.keys()],
    ageOf: (urn) => Date.now() - (createdAt.get(urn) ?? 0),
    put(urn, name, value) {
      if (!entities.has(urn)) createdAt.set(urn, Date.now());
      lastWrites.set(urn, { at: Date.now(), before: visible(urn) });
      entities.set(urn, { [keyAspectOf(urn)]: {}, ...entities.get(urn), [name]: value });
    },
  };
  const visible = (urn) => {
    const last = lastWrites.get(urn);
    return last && Date.now() - last.at < standIn.delays.read ? last.before : entities.get(urn);
  };
  const { mutations, upsert } = createWrites(store, { version, delays: standIn.delays });

  const entityOf = (urn, wanted) => {
    const held = Object.entries(visible(urn) ?? {}).filter(
      ([name]) => wanted.length === 0 || wanted.includes(name),
    );
    // An entity with none of the requested aspects is dropped from its page.
    return held.length === 0
      ? []
      : [{ urn, ...Object.fromEntries(held.map(([name, value]) => [name, { value }])) }];
  };

  function scroll(query, body) {
    // Metrics came in 1.7, and one unknown type fails the whole request.
    if (body.entities.includes('metric') && /^v1\.[0-6]\./.test(version))
      return [400, { error: 'Failed to find entity with name metric in EntityRegistry' }];
    const asked = Number(query.get('count') ?? 10);
    const count = Math.min(mostPerPage, asked > 10_000 ? 5_000 : asked);
    const showsDeleted = query.get('includeSoftDelete') === 'true';
    const matching = [...entities].filter(
      ([urn, { status }]) =>
        body.entities.includes(typeOf(urn)) &&
        (showsDeleted || !status?.removed) &&
        store.ageOf(urn) >= standIn.delays.index,
    );
    const after = Buffer.from(query.get('scrollId') ?? '', 'base64').toString();
    const page = matching
      .map(([urn]) => urn)
      .sort()
      .filter((urn) => urn > after)
      .slice(0, count);
    // One unreadable entity fails its whole page.
    if (page.includes(standIn.unreadableUrn))
      return [403, { error: 'urn:li:corpuser:reader is unauthorized to READ entities.' }];
    return [
      200,
      {
        // A full last page still has a cursor.
        scrollId: page.length === count ? Buffer.from(page.at(-1)).toString('base64') : undefined,
        totalCount: Math.min(matching.length, 10_000),
        entities: page.flatMap((urn) => (body.aspects ? entityOf(urn, body.aspects) : [{ urn }])),
      },
    ];
  }

  function me() {
    if (standIn.deniesGraphql)
      throw new GraphQLError('Unauthorized to perform this action.', {
        extensions: { code: 403, type: 'UNAUTHORIZED' },
      });
    return { corpUser: { urn: 'urn:li:corpuser:reader', username: 'reader' } };
  }

  // A contract is found through the graph index, which trails, and may still list one that is soft-deleted.
  function dataset({ urn }) {
    const found = [...entities].find(
      ([own, { dataContractProperties }]) =>
        dataContractProperties?.entity === urn && store.ageOf(own) >= standIn.delays.index,
    );
    return { contract: found && { urn: found[0] } };
  }

  async function answerAsGms(path, query, request) {
    // `/config` needs no token.
    if (path === '/config') return [200, { noCode: 'true', versions: { 'acryldata/datahub': { version } } }];
    if (request.headers.authorization !== `Bearer ${TOKEN}`)
      return [401, '<html><title>Error 401 Unauthorized</title></html>'];
    const body = request.method === 'POST' ? JSON.parse(await text(request)) : null;
    if (!body) return [404, { error: 'No endpoint' }];

    const name = path === '/api/graphql' ? /{\s*(\w+)/.exec(body.query)[1] : path.split('/').at(-1);
    const isWrite = !['me', 'dataset', 'scroll', 'batchGet'].includes(name);
    const fault = await standIn.sabotage?.({ name, isWrite });
    if (typeof fault === 'number') return [fault, { error: 'Sabotaged' }];
    if (fault === 'graphql-500')
      return [
        path === '/api/graphql' ? 200 : 500,
        { errors: [{ message: 'Sabotaged', extensions: { code: 500 } }] },
      ];
    if (isWrite) standIn.writes.push({ name, body });
    const reply = await answerPost(path, query, body);
    if (fault === 'lost-reply') request.socket.destroy();
    return reply;
  }

  async function answerPost(path, query, body) {
    if (path === '/api/graphql') {
      const call = {
        source: body.query,
        variableValues: body.variables,
        rootValue: { me, dataset, ...mutations },
      };
      // GraphQL answers 200 even when it fails.
      return [200, await graphql({ schema: SCHEMA, ...call })];
    }
    if (path === '/openapi/v3/entity/scroll') return scroll(query, body);
    if (path.endsWith('/batchGet'))
      return [200, body.flatMap(({ urn, ...wanted }) => entityOf(urn, Object.keys(wanted)))];
    return /^\/openapi\/v3\/entity\/\w+$/.test(path) ? upsert(query, body) : [404, { error: 'No endpoint' }];
  }

  function answer(request) {
    const { pathname: path, searchParams: query } = new URL(request.url, standIn.url);
    if (front === 'gms') return answerAsGms(path, query, request);
    const prefix = front === 'cloud' ? '/gms' : '/api/gms';
    if (path.startsWith(`${prefix}/`)) return answerAsGms(path.slice(prefix.length), query, request);
    if (path === '/api/graphql' || path.startsWith('/openapi/')) return answerAsGms(path, query, request);
    // The frontend has a `/config` of its own, and serves its app at every other path.
    return [
      200,
      path === '/config'
        ? { status: 'ok', config: { application: 'datahub-frontend' } }
        : '<html>DataHub</html>',
    ];
  }

  const server = createServer(async (request, response) => {
    standIn.requests.push(request.url);
    if (await standIn.intercept?.(request, response)) return;
    const [status, body] = await answer(request);
    const isHtml = typeof body === 'string';
    response
      .writeHead(status, { 'content-type': isHtml ? 'text/html' : 'application/json' })
      .end(isHtml ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  standIn.url = `http://127.0.0.1:${server.address().port}`;
  return standIn;
}
