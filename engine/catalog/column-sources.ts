import { append, compareText, gather, isPresent, NONE } from '@/engine/base/collections';
import type { Aspect } from './aspects/schemas';
import type { AspectStore } from './aspects/store';
import { parseFieldUrn } from './aspects/urn';
import type { Directory } from './directory';
import type { Asset, Column } from './types';

/** What a column's own schemaField entity says. */
interface FieldEntity extends Pick<Column, 'path' | 'description' | 'labels' | 'properties'> {
  urn: string;
}

/** All that a source says about one asset's columns, under any alias. */
export interface ColumnSources {
  schemas: readonly Aspect<'schemaMetadata'>[];
  /** What people wrote in DataHub's UI. */
  edits: readonly Aspect<'editableSchemaMetadata'>[];
  fieldEntities: readonly FieldEntity[];
}

/** Returns a function that gives them for an asset, and the URNs that speak for it. */
export function createColumnSourceReader(
  store: AspectStore,
  directory: Directory,
): (asset: Asset, voices: readonly string[]) => ColumnSources {
  const byParent = new Map<string, FieldEntity[]>();
  for (const [urn, aspects] of store.entities) {
    const field = parseFieldUrn(urn);
    if (!field || aspects.status?.removed) continue;
    append(byParent, field.parent, {
      urn,
      path: field.path,
      description: aspects.documentation?.documentations?.[0]?.documentation || null,
      labels: directory.labelsOn(aspects),
      properties: aspects.structuredProperties && directory.propertiesOn([aspects]),
    });
  }
  const fieldEntitiesOf = ({ urn, aliases }: Asset): readonly FieldEntity[] =>
    gather([urn, ...aliases], (name) => byParent.get(name)).toSorted((a, b) => compareText(a.urn, b.urn));

  return (asset, voices) => {
    const members = voices.map((voice) => store.get(voice));
    return {
      schemas: members.map(({ schemaMetadata }) => schemaMetadata).filter(isPresent),
      edits: members.map(({ editableSchemaMetadata }) => editableSchemaMetadata).filter(isPresent),
      fieldEntities: byParent.size === 0 ? NONE : fieldEntitiesOf(asset),
    };
  };
}
