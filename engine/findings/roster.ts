import { isPresent, unique } from '@/engine/base/collections';
import type { AspectStore } from '@/engine/catalog/aspects/store';
import { entityTypeOf, idOf } from '@/engine/catalog/aspects/urn';
import { Directory } from '@/engine/catalog/directory';
import type { Label } from '@/engine/catalog/types';

/** A user or a group that could be made an owner. */
export interface Person {
  urn: string;
  name: string;
  isGroup: boolean;
  /** Each way in which a property may name them, in lower case. */
  handles: string[];
}

/** The labels and the active people that a catalog defines, whether or not anything uses them. */
export interface Roster {
  labels: readonly Label[];
  people: readonly Person[];
}

export function rosterOf(store: AspectStore): Roster {
  const directory = new Directory(store);
  const labels: Label[] = [];
  const people: Person[] = [];
  for (const [urn, aspects] of store.entities) {
    if (aspects.status?.removed || aspects.corpUserStatus?.status === 'SUSPENDED') continue;
    const type = entityTypeOf(urn);
    if (type === 'tag') labels.push(...directory.labelsOn({ globalTags: { tags: [{ tag: urn }] } }));
    else if (type === 'glossaryTerm')
      labels.push(...directory.labelsOn({ glossaryTerms: { terms: [{ urn }] } }));
    else if (type === 'corpuser' || type === 'corpGroup') {
      const name = directory.nameOf(urn);
      const handles = [urn, idOf(urn), name, (aspects.corpUserInfo ?? aspects.corpGroupInfo)?.email];
      people.push({
        urn,
        name,
        isGroup: type === 'corpGroup',
        handles: unique(handles.filter(isPresent).map((handle) => handle.toLowerCase())),
      });
    }
  }
  return { labels, people };
}
