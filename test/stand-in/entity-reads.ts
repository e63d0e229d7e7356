// OpenAPI's scroll and batchGet.
import { isTimeseries, typeOf } from './store';

export function entityReads({ store, standIn, holds, user, version, mostPerPage }) {
  /** `If-Version-Match` picks a version, where 0 is the current one. For a timeseries it is a time. */
  function entryOf(urn, name, current, asked) {
    const history = store.historyOf(urn, name);
    const wanted = Number(asked?.headers?.['If-Version-Match'] ?? 0);
    if (wanted === 0) return history.findLast(({ value }) => value === current) ?? { value: current };
    return isTimeseries(current)
      ? history
          .filter(({ value }) => value.timestampMillis <= wanted)
          .sort((a, b) => a.value.timestampMillis - b.value.timestampMillis)
          .at(-1)
      : history[wanted - 1];
  }

  function entityOf(urn, wanted, query) {
    const isAll = Object.keys(wanted).length === 0;
    const aspects = Object.entries(store.visible(urn) ?? {}).flatMap(([name, current]) => {
      const entry = (isAll || name in wanted) && entryOf(urn, name, current, wanted[name]);
      if (!entry) return [];
      const { value, version = 1, actor, time } = entry;
      const stamps = { systemMetadata: { version: String(version) }, auditStamp: { actor, time } };
      return [[name, { value, ...(query.get('systemMetadata') === 'true' && stamps) }]];
    });
    // An entity with none of the requested aspects is dropped from its page.
    return aspects.length === 0 ? [] : [{ urn, ...Object.fromEntries(aspects) }];
  }

  /** A type is checked before any entity, and Search plays no part. */
  function mayRead(type) {
    const others =
      type === 'structuredProperty'
        ? ['MANAGE_STRUCTURED_PROPERTIES']
        : ['GET_ENTITY_PRIVILEGE', 'EDIT_ENTITY', 'DELETE_ENTITY'];
    return ['VIEW_ENTITY_PAGE', ...others].some((privilege) => holds(privilege, `urn:li:${type}:`));
  }

  function scroll({ query, body }) {
    const refusal = [403, { error: `${user} is unauthorized to READ entities.` }];
    if (!body.entities.every(mayRead)) return refusal;
    // Metrics came in 1.7, and one unknown type fails the whole request.
    if (body.entities.includes('metric') && /^v1\.[0-6]\./.test(version))
      return [400, { error: 'Failed to find entity with name metric in EntityRegistry' }];
    const asked = Number(query.get('count') ?? 10);
    const count = Math.min(mostPerPage, asked > 10_000 ? 5_000 : asked);
    const showsDeleted = query.get('includeSoftDelete') === 'true';
    const matching = [...store.entities].filter(
      ([urn, { status }]) =>
        body.entities.includes(typeOf(urn)) && (showsDeleted || !status?.removed) && store.isIndexed(urn),
    );
    const after = Buffer.from(query.get('scrollId') ?? '', 'base64').toString();
    const page = matching
      .map(([urn]) => urn)
      .sort()
      .filter((urn) => urn > after)
      .slice(0, count);
    // One unreadable entity fails its whole page.
    if (page.includes(standIn.unreadableUrn)) return refusal;
    const wanted = Object.fromEntries((body.aspects ?? []).map((name) => [name, {}]));
    return [
      200,
      {
        // A full last page still has a cursor.
        scrollId: page.length === count ? Buffer.from(page.at(-1)).toString('base64') : undefined,
        totalCount: Math.min(matching.length, 10_000),
        entities: page.flatMap((urn) => (body.aspects ? entityOf(urn, wanted, query) : [{ urn }])),
      },
    ];
  }

  const batchGet = ({ query, body }) => [
    200,
    body.flatMap(({ urn, ...wanted }) => entityOf(urn, wanted, query)),
  ];

  return {
    routes: [
      { method: 'POST', path: /^\/openapi\/v3\/entity\/scroll$/, answer: scroll },
      { method: 'POST', path: /^\/openapi\/v3\/entity\/\w+\/batchGet$/, answer: batchGet },
    ],
  };
}
