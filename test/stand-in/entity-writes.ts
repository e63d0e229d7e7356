// OpenAPI's writes of whole aspects, and its hard delete.
import { typeOf } from './store';

/** Null if this DataHub takes an incident on the entity. */
export function incidentRefusal(urn, { version, front }) {
  const types = ['dataset', 'chart', 'dashboard', 'dataFlow', 'dataJob', 'schemaField'];
  // Cloud's numbers are its own, and its 2.0 is older than 1.7.
  const takesMl = front !== 'cloud' && version >= 'v1.7';
  return [...types, ...(takesMl ? ['mlModel', 'mlFeature'] : [])].includes(typeOf(urn))
    ? null
    : `Entity type for urn: ${urn} is not a valid destination for field path: /entities/*`;
}

/** `error` is only a heading, and the cause comes last in a long message. */
function validatorRefusal(status, error, urn, name, cause) {
  const item = `ChangeMCP{changeType=UPSERT, urn=${urn}, aspectName='${name}', recordTemplate=${'{…}'.repeat(100)}}`;
  return [status, { error, message: `EntityAspect:(${urn},${name}) Exceptions: [${item}, msg=${cause}]` }];
}

export function entityWrites(context) {
  const { store, holds, user } = context;

  function refusalOf(urn, name, { value, headers }) {
    const refusal =
      name === 'incidentInfo' && value.entities.map((one) => incidentRefusal(one, context)).find(Boolean);
    if (refusal) return validatorRefusal(400, 'Validation Error', urn, name, refusal);
    const expected = headers?.['If-Version-Match'];
    const actual = store.get(urn)?.[name] ? String(store.historyOf(urn, name).length || 1) : '-1';
    if (expected === undefined || expected === actual) return null;
    const cause = `Expected version ${expected}, actual version ${actual}`;
    return validatorRefusal(412, 'Precondition Error', urn, name, cause);
  }

  function upsert({ query, body: entities }) {
    // Only Edit Entity counts, on the written entity's own type, or Create Entity for a new one.
    if (
      !entities.every(
        ({ urn }) => holds('EDIT_ENTITY', urn) || (!store.get(urn) && holds('CREATE_ENTITY', urn)),
      )
    )
      return [403, { error: `${user} is unauthorized to write entities.` }];
    const items = entities.flatMap(({ urn, ...aspects }) =>
      Object.entries(aspects).map((entry) => [urn, ...entry]),
    );
    // One refusal fails the whole request.
    const refusal = items.map((item) => refusalOf(...item)).find(Boolean);
    if (refusal) return refusal;
    const write = () => {
      for (const [urn, name, { value }] of items) store.put(urn, name, value);
    };
    // Unless it is told otherwise, DataHub only queues the write.
    if (query.get('async') !== 'false') {
      setTimeout(write, 60_000).unref();
      return [202, []];
    }
    write();
    return [200, entities];
  }

  function hardDelete({ path }) {
    const urn = decodeURIComponent(path.split('/').at(-1));
    if (!holds('DELETE_ENTITY', urn)) return [403, { error: `${user} is unauthorized to DELETE entities.` }];
    store.remove(urn);
    return [200, ''];
  }

  return {
    routes: [
      { method: 'DELETE', path: /^\/openapi\/v3\/entity\/\w+\/[^/]+$/, isWrite: true, answer: hardDelete },
      { method: 'POST', path: /^\/openapi\/v3\/entity\/\w+$/, isWrite: true, answer: upsert },
    ],
  };
}
