import { compareText, groupBy } from '@/engine/base/collections';
import { factsOf, lastSeparatorIn } from '@/engine/catalog/aspects/urn';
import type { PlaceSelector } from '@/engine/policy/places';
import type { ProcessingRecord, RecordedTable } from './record-schema';

export interface TableGroup {
  title: string;
  urns: string[];
  /** What puts them in an activity. */
  places: PlaceSelector[];
}

/** The tables in no activity, by schema or folder, the fullest first. */
export function groupUnrecorded({ tables, unrecorded }: ProcessingRecord): TableGroup[] {
  const outside = new Set(unrecorded);
  const folderOf = ({ asset, name }: RecordedTable): string =>
    name.slice(0, Math.max(0, lastSeparatorIn(name, factsOf(asset).platform)));
  return [...groupBy(tables, (table) => `${table.system} ${folderOf(table)}`.trim())]
    .flatMap(([title, all]): TableGroup[] => {
      const own = all.filter(({ asset }) => outside.has(asset));
      const [first] = own;
      if (!first) return [];
      // A pattern would also take in the folder's tables that have an activity already.
      const isWhole = own.length === all.length && folderOf(first) !== '';
      const names = isWhole ? [`${folderOf(first)}.*`] : own.map(({ name }) => name);
      return [
        {
          title,
          urns: own.map(({ asset }) => asset),
          places: names.map((name) => ({ name, platform: first.system })),
        },
      ];
    })
    .sort((a, b) => b.urns.length - a.urns.length || compareText(a.title, b.title));
}
