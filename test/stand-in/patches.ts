// PATCH as the server applies it, which is less forgiving than Lineament's own reader of export files.
// Each keyed list becomes a map, the operations run on that, and the maps become lists again.

const TAGS = { tags: ['tag'] };
const TERMS = { terms: ['urn'] };

/** The keys of each aspect's lists. An aspect without a template takes only a patch that brings its own. */
const TEMPLATES = {
  globalTags: TAGS,
  glossaryTerms: TERMS,
  ownership: { owners: ['owner', 'type'] },
  structuredProperties: { properties: ['propertyUrn'] },
  propertyDefinition: { entityTypes: [] },
  editableSchemaMetadata: { editableSchemaFieldInfo: ['fieldPath'], ...TAGS, ...TERMS },
};

const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);
const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

/** `isOld` is 1.5 and 1.6.0. Throws what the server would refuse. */
export function applyServerPatch(name, current, payload, { isOld }) {
  const keys = payload.arrayPrimaryKeys ?? TEMPLATES[name];
  if (!keys) throw new Error(`Patch not supported for aspect with name ${name}.`);

  function keyOf(member, field) {
    const key = field.split('␟').reduce((holder, part) => holder?.[part], member);
    if (key === undefined && isOld) throw new Error(`Invalid key path: ${field}`);
    return key ?? '';
  }

  // Members that share a key collapse into one, even those that the patch does not touch.
  function toMap(members, fields) {
    if (fields.length === 0) return Object.fromEntries(members.map((member) => [member, member]));
    const map = {};
    for (const member of members)
      Object.assign(
        descend(
          map,
          fields.map((field) => keyOf(member, field)),
        ),
        withMaps(member),
      );
    return map;
  }

  function toList(map, [field, ...rest]) {
    if (!field) return Object.values(map);
    return Object.entries(map).flatMap(([key, member]) => {
      if (rest.length > 0) return toList(member, rest);
      if (member[field] !== undefined || key === '') return [withLists(member)];
      // A member that a deeper path has made has no key field.
      if (isOld) throw new Error(`ERROR :: /${field} :: ${field} is required but not found`);
      return [{ [field]: key, ...withLists(member) }];
    });
  }

  const withMaps = (node) =>
    mapValues(node, (value, field) => {
      if (keys[field]) return toMap(value, keys[field]);
      return isObject(value) ? withMaps(value) : value;
    });
  const withLists = (node) =>
    mapValues(node, (value, field) => {
      if (keys[field]) return toList(value, keys[field]);
      return isObject(value) ? withLists(value) : value;
    });

  const aspect = withMaps(structuredClone(current ?? {}));
  for (const { op, path, value } of payload.patch ?? payload) {
    const segments = path
      .split('/')
      .slice(1)
      .map((segment) => segment.replaceAll('~1', '/').replaceAll('~0', '~'));
    // What lies on the way is created, for a removal too.
    const parent = descend(aspect, segments.slice(0, -1));
    if (op === 'remove') delete parent[segments.at(-1)];
    else parent[segments.at(-1)] = value;
  }
  return withLists(aspect);
}

function descend(node, segments) {
  return segments.reduce((parent, segment) => {
    parent[segment] ??= {};
    return parent[segment];
  }, node);
}
