import type { Aspect } from './aspects/schemas';
import { parseFieldUrn } from './aspects/urn';
import type { Column } from './types';

/** Each column that a schema declares as a foreign key, with the column that it refers to. */
export function foreignKeysOf(
  schema: Aspect<'schemaMetadata'> | undefined,
  find: (asset: string, path: string) => Column | undefined,
): [Column, Column][] {
  const columnAt = (urn: string | undefined): Column | undefined => {
    const field = urn === undefined ? null : parseFieldUrn(urn);
    return field ? find(field.parent, field.path) : undefined;
  };
  return (schema?.foreignKeys ?? []).flatMap(({ sourceFields, foreignFields }) =>
    (sourceFields ?? []).flatMap((source, at): [Column, Column][] => {
      const [from, to] = [columnAt(source), columnAt(foreignFields?.[at])];
      return from && to ? [[from, to]] : [];
    }),
  );
}
