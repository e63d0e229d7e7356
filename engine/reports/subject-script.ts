import { groupBy } from '@/engine/base/collections';
import { sqlComment } from '@/engine/base/untrusted-text';
import { indexByUrn, placeName } from '@/engine/catalog/place-name';
import type { ReachedTable, SubjectPlan } from '@/engine/subject/plan';
import { STORAGES } from '@/engine/subject/storage';

/** A plan's statements of one kind, for each database in turn, with all that they leave out as comments. */
export function subjectScript(plan: SubjectPlan, kind: 'select' | 'delete'): string {
  const assets = indexByUrn(plan.assets);
  const nameOf = (asset: string): string => placeName({ asset, column: null }, assets);
  const comments = (lines: readonly string[]): string => lines.map(sqlComment).join('\n');
  const stepOf = (table: ReachedTable): string => {
    const notes = kind === 'delete' ? [STORAGES[table.storage].advice, ...table.cautions] : [];
    return `${comments([`${nameOf(table.asset)}: ${table.how}`, ...notes])}\n${table[kind]};`;
  };
  const header = [
    `${kind === 'delete' ? 'Erases' : 'Finds'} the rows of the person with one value of ${placeName(plan.start, assets)}.`,
    ...(kind === 'delete'
      ? [
          'Run the SELECTs first, and check that they find one person. Then run these in order, in one transaction for each database.',
        ]
      : ['Rows may name other people too. Review them before you hand them over.']),
    ...plan.cautions,
  ];
  const databases = groupBy(
    plan.tables.filter((table) => table[kind] !== null),
    ({ database }) => database,
  );
  const left = [
    ...plan.unreachable.map(
      ({ asset, reason, storage }) => `Not reached: ${nameOf(asset)}. ${reason} ${STORAGES[storage].advice}`,
    ),
    ...plan.notChecked.map(({ reason }) => `Not checked: ${reason}`),
  ];
  const blocks = [
    comments(header),
    ...[...databases].flatMap(([database, tables]) => [
      comments([`== On ${database}, with the person's value bound to ${tables[0]?.parameter} ==`]),
      ...tables.map(stepOf),
    ]),
    comments(left),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
