import type { Aspect } from '@/engine/catalog/aspects/schemas';
import { fieldUrn } from '@/engine/catalog/aspects/urn';
import { reduceFieldPath } from '@/engine/catalog/column-lookup';
import type { EntityView } from './entity-view';

/** One of the places where DataHub keeps the labels of an asset or a column. */
export interface LabelSpot {
  entity: string;
  path: string | null;
  labels: string[];
  /** Part of the schema that a connector sends, which no mutation edits. */
  isIngested: boolean;
}

interface Labelled {
  globalTags?: Aspect<'globalTags'> | null;
  glossaryTerms?: Aspect<'glossaryTerms'> | null;
}

function labelsOn(holder: Labelled | undefined): string[] {
  return [
    ...(holder?.globalTags?.tags ?? []).map(({ tag }) => tag),
    ...(holder?.glossaryTerms?.terms ?? []).map(({ urn }) => urn),
  ];
}

/** The fields that a path means: exactly, or by its reduced v2 path, or else by letter case if that is unique. */
export function fieldsAt<Field extends { fieldPath: string }>(
  fields: readonly Field[] | null | undefined,
  path: string,
): Field[] {
  const name = reduceFieldPath(path);
  const alike = (fields ?? []).filter(
    ({ fieldPath }) => reduceFieldPath(fieldPath).toLowerCase() === name.toLowerCase(),
  );
  const named = alike.filter(({ fieldPath }) => reduceFieldPath(fieldPath) === name);
  if (named.length === 0) return alike.length === 1 ? alike : [];
  return named.toSorted((a, b) => Number(b.fieldPath === path) - Number(a.fieldPath === path));
}

export function labelSpots(view: EntityView, urns: readonly string[], path: string | null): LabelSpot[] {
  return urns.flatMap((entity): LabelSpot[] => {
    const aspects = view.get(entity);
    if (path === null) return [{ entity, path, labels: labelsOn(aspects), isIngested: false }];
    const fields = fieldsAt(aspects?.schemaMetadata?.fields, path);
    const edits = aspects?.editableSchemaMetadata?.editableSchemaFieldInfo;
    // Where the schema has both `id` and `ID`, a note on one says nothing about the other.
    const ownEdits = fieldsAt(edits, fields[0]?.fieldPath ?? path).filter(
      ({ fieldPath }) => fieldsAt(aspects?.schemaMetadata?.fields, fieldPath)[0] === fields[0],
    );
    const own = fieldUrn(entity, path);
    const spotOf = (field: Labelled & { fieldPath: string }, isIngested: boolean): LabelSpot => ({
      entity,
      path: field.fieldPath,
      labels: labelsOn(field),
      isIngested,
    });
    return [
      ...fields.map((field) => spotOf(field, true)),
      ...ownEdits.map((edit) => spotOf(edit, false)),
      { entity: own, path: null, labels: labelsOn(view.get(own)), isIngested: false },
    ];
  });
}

/** The URNs that `labelSpots` looks at. */
export function urnsOfSpots(urns: readonly string[], path: string | null): string[] {
  return path === null ? [...urns] : urns.flatMap((urn) => [urn, fieldUrn(urn, path)]);
}

/** The labels at exactly the spot that a mutation of this entity and path edits. */
export function labelsWrittenAt(view: EntityView, entity: string, path: string | null): string[] {
  const aspects = view.get(entity);
  if (path === null) return labelsOn(aspects);
  const edits = aspects?.editableSchemaMetadata?.editableSchemaFieldInfo ?? [];
  return edits.filter(({ fieldPath }) => fieldPath === path).flatMap(labelsOn);
}
