// A stand-in for DataHub's HTTP API, written from a reading of DataHub's source. It keeps the quirks
// that would trip a naive client, each named where it is reproduced.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { buildSchema, defaultFieldResolver, graphql } from 'graphql';
import { changeFeed } from './change-feed';
import { entityReads } from './entity-reads';
import { entityWrites } from './entity-writes';
import { mutations } from './mutations';
import { operations } from './operations';
import { authorizeMutation, privileges, ROLES } from './privileges';
import { proposals } from './proposals';
import { queries } from './queries';
import { statistics } from './statistics';
import { createStore, USER } from './store';

export const TOKEN = 'eyJ.stand-in.token';

/**
 * A feature takes `{ store, standIn, holds, user, version, front, mostPerPage }`, and returns any of:
 * - `routes`: each `{ method, path, isWrite, answer({ path, query, body, request }) }`, which gives `[status, body]`
 * - `types`: GraphQL, such as `extend type Dataset { ... }`
 * - `resolvers`: `{ Dataset: { field(args, parent) } }`
 * - `controls`: what a test may call on the stand-in
 */
// biome-ignore format: a line for each
const FEATURES = [
  entityReads,
  entityWrites,
  proposals,
  queries,
  privileges,
  mutations,
  operations,
  changeFeed,
  statistics,
];

/**
 * `front` is `gms`, `frontend`, `cloud`, or a quickstart's `quickstart-gms` or `quickstart-frontend`.
 * `mostPerPage` makes a small catalog take several pages.
 * Set `intercept(request, response)` to answer a request yourself, returning true.
 * Set `sabotage(step)` to fail a request by name: return a status, `graphql-500` or `lost-reply`.
 * `delays`, in milliseconds: an `edit` holds its aspect, the `index` trails a new entity, a `definition` stays
 * unknown, and a `read` by URN trails a write, as it does on a replica.
 */
export async function startStandIn(
  records,
  { front = 'gms', version = 'v1.5.0', mostPerPage = 10_000 } = {},
) {
  const delays = { edit: 1, index: 0, definition: 0, read: 0 };
  const store = createStore(delays);
  store.ingest(records);
  const standIn = {
    url: '',
    requests: [],
    unreadableUrn: null,
    deniesGraphql: false,
    role: ROLES.Admin,
    /** The privileges that the token's user lacks whatever its role, by DataHub's ids. */
    denied: new Set(),
    intercept: null,
    sabotage: null,
    delays,
    /** Every write that arrived, as `{ name, body }`. */
    writes: [],
    entities: store.entities,
    ingest: store.ingest,
    replace: store.replace,
    remove: store.remove,
    put: store.put,
    async stop() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };

  // With authentication off, every caller is the system.
  const user = front === 'quickstart-gms' ? 'urn:li:corpuser:__datahub_system' : USER;
  const holds = (privilege, urn = 'urn:li:dataset:') =>
    !standIn.denied.has(privilege) && standIn.role(urn).includes(privilege);
  const features = FEATURES.map((feature) =>
    feature({ store, standIn, holds, user, version, front, mostPerPage }),
  );
  Object.assign(standIn, ...features.map(({ controls }) => controls));
  const schema = buildSchema(features.map(({ types = '' }) => types).join('\n'));

  function fieldResolver(parent, args, context, info) {
    if (info.parentType.name === 'Mutation') authorizeMutation({ store, holds }, info.fieldName, args);
    const resolve = features
      .map(({ resolvers }) => resolvers?.[info.parentType.name]?.[info.fieldName])
      .find(Boolean);
    return resolve ? resolve(args, parent) : defaultFieldResolver(parent, args, context, info);
  }

  const routes = [
    {
      method: 'POST',
      path: /^\/api\/graphql$/,
      // GraphQL answers 200 even when it fails.
      answer: async ({ body: { query: source, variables: variableValues } }) => [
        200,
        await graphql({ schema, source, variableValues, fieldResolver }),
      ],
    },
    ...features.flatMap((feature) => feature.routes ?? []),
  ];

  const config = {
    noCode: 'true',
    versions: { 'acryldata/datahub': { version } },
    datahub: { serverEnv: front === 'cloud' ? 'cloud' : 'core' },
  };

  async function answerAsGms(path, query, request) {
    // `/config` needs no token.
    if (path === '/config') return [200, config];
    if (front !== 'quickstart-gms' && request.headers.authorization !== `Bearer ${TOKEN}`)
      return [401, '<html><title>Error 401 Unauthorized</title></html>'];
    const route = routes.find((one) => one.method === request.method && one.path.test(path));
    if (!route) return [404, { error: 'No endpoint' }];
    const body = request.method === 'POST' ? JSON.parse(await text(request)) : null;

    const isGraphql = path === '/api/graphql';
    const name = isGraphql ? /{\s*(\w+)/.exec(body.query)[1] : path.split('/').at(-1);
    const isWrite = isGraphql ? /^\s*mutation/.test(body.query) : Boolean(route.isWrite);
    const fault = await standIn.sabotage?.({ name, isWrite });
    if (typeof fault === 'number') return [fault, { error: 'Sabotaged' }];
    if (fault === 'graphql-500')
      return [isGraphql ? 200 : 500, { errors: [{ message: 'Sabotaged', extensions: { code: 500 } }] }];
    if (isWrite) standIn.writes.push({ name, body });
    const reply = await route.answer({ path, query, body, request });
    if (fault === 'lost-reply') request.socket.destroy();
    return reply;
  }

  function answer(request) {
    const { pathname: path, searchParams: query } = new URL(request.url, standIn.url);
    if (front.endsWith('gms')) return answerAsGms(path, query, request);
    // The frontend forwards a request only with a token, and a quickstart's not even then.
    const isForwarded = front !== 'quickstart-frontend' && request.headers.authorization;
    if (!isForwarded && /^\/(api|openapi)\//.test(path)) return [401, ''];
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
