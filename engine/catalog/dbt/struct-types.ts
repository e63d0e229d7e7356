import type { Aspects } from '@/engine/catalog/aspects/schemas';

/** The name and type of each field of `STRUCT(town VARCHAR, at STRUCT(x INT))`, nested ones as `at.x`. */
export function fieldsOfType(type: string): [name: string, type: string][] {
  const body = /^\s*(?:struct|row|object)\s*[(<](.*)[)>](?:\[\])*\s*$/is.exec(type)?.[1];
  if (body === undefined) return [];
  const fields = [''];
  let depth = 0;
  for (const token of body.match(/"[^"]*"|`[^`]*`|[\s\S]/g) ?? []) {
    if ('(<'.includes(token)) depth++;
    if (')>'.includes(token)) depth--;
    if (token === ',' && depth === 0) fields.push('');
    else fields[fields.length - 1] += token;
  }
  return fields.flatMap((field): [string, string][] => {
    const [, written, own] = /^\s*("[^"]*"|`[^`]*`|[^\s:]+)[\s:]+(.+?)\s*$/s.exec(field) ?? [];
    if (!written || !own) return [];
    const name = written.replace(/^["`]|["`]$/g, '');
    return [
      [name, own],
      ...fieldsOfType(own).map(([inner, its]): [string, string] => [`${name}.${inner}`, its]),
    ];
  });
}

/** Only BigQuery's catalog.json lists the fields of a struct. Other warehouses spell them in its type. */
export function withStructFields(aspects: Aspects): Aspects {
  const { schemaMetadata: schema, dbtNode } = aspects;
  if (!schema || !dbtNode) return aspects;
  const listed = new Set(schema.fields.map(({ fieldPath }) => fieldPath));
  const nested = schema.fields.flatMap(({ fieldPath, nativeDataType: type }) =>
    fieldsOfType(type ?? '').map(([name, nativeDataType]) => ({
      fieldPath: `${fieldPath}.${name}`,
      nativeDataType,
    })),
  );
  const fields = [...schema.fields, ...nested.filter(({ fieldPath }) => !listed.has(fieldPath))];
  return { ...aspects, schemaMetadata: { ...schema, fields } };
}
