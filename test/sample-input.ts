import * as z from 'zod';

const BY_FORMAT = { 'date-time': '2030-01-01T00:00:00Z', date: '2030-01-01', email: 'a@example.com' };

/** The names and JSON Schemas of the fields that a procedure takes. */
export function fieldsOf({ inputs: [{ schema }] }) {
  return jsonSchemaOf(schema).properties ?? {};
}

/** The same at any depth, as pairs. */
export function allFieldsOf(procedure) {
  const below = (node) => [
    ...Object.entries(node.properties ?? {}).flatMap((field) => [field, ...below(field[1])]),
    ...[node.anyOf, node.oneOf, node.items].flat().filter(Boolean).flatMap(below),
  ];
  return below({ properties: fieldsOf(procedure) });
}

/**
 * The least input that a procedure's schema takes. A field that is in `given` gets that value, at any depth.
 * `choice` is the index of the option to take wherever there are several.
 */
export function sampleInput({ inputs: [{ schema }] }, given, choice = 0) {
  function sample(node) {
    const options = (node.anyOf ?? node.oneOf)?.filter(({ type }) => type !== 'null');
    if (options) return sample(options.at(choice));
    if (node.enum || 'const' in node) return node.const ?? node.enum.at(choice);
    if (node.type === 'array')
      return Array.from({ length: Math.max(node.minItems ?? 0, Number(node.items.type === 'object')) }, () =>
        sample(node.items),
      );
    if (node.type === 'string') return BY_FORMAT[node.format] ?? 'a';
    if (node.type === 'boolean') return false;
    if (node.type === 'integer' || node.type === 'number') return 1;
    return Object.fromEntries(
      Object.entries(node.properties ?? {})
        .filter(([name]) => name in given || node.required?.includes(name))
        .map(([name, field]) => [name, name in given ? given[name] : sample(field)]),
    );
  }
  return sample(jsonSchemaOf(schema));
}

const jsonSchemaOf = (schema) => z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
