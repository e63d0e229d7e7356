import { groupBy } from '@/engine/base/collections';
import { listOf } from '@/engine/base/prose';
import { printable } from '@/engine/base/untrusted-text';
import { indexByUrn, placeName } from '@/engine/catalog/place-name';
import type { SubjectPlan } from '@/engine/subject/plan';
import { STORAGES, type Storage } from '@/engine/subject/storage';
import { groupUnreachable, subjectHeadline, subjectOutlook } from '@/engine/subject/wording';

const warning = (caution: string): string => `Warning: ${caution}`;

export function subjectText(plan: SubjectPlan): string[] {
  const assets = indexByUrn(plan.assets);
  const nameOf = (asset: string): string => placeName({ asset, column: null }, assets);
  const titleOf = ({ asset, storage }: { asset: string; storage: Storage }): string =>
    `${nameOf(asset)} [${STORAGES[storage].title}]`;
  const reached = [...groupBy(plan.tables, ({ database }) => database)].flatMap(([database, tables]) => [
    '',
    `On ${database}, in the order in which to delete`,
    ...tables.flatMap((table) => [
      `  ${titleOf(table)}`,
      ...[table.how, ...table.cautions.map(warning)].map((line) => `    ${line}`),
    ]),
  ]);
  const unreachable = groupUnreachable(plan).flatMap(({ title, advice, assets: own }) => [
    '',
    `Cannot be reached: ${title.toLowerCase()}`,
    advice,
    ...own.flatMap((one) => [
      `  ${titleOf(one)}${one.columns.length > 0 ? `: ${listOf(one.columns, 5)}` : ''}`,
      `    ${one.reason}`,
    ]),
  ]);
  const gaps = plan.notChecked.map(
    ({ reason, assets: urns }) => `  ${reason}${urns.length > 0 ? ` (${listOf(urns.map(nameOf))})` : ''}`,
  );
  return [
    ...[subjectHeadline(plan), subjectOutlook(plan), ...plan.cautions.map(warning)].filter(Boolean),
    ...reached,
    ...unreachable,
    ...(gaps.length > 0 ? ['', 'Not checked', ...gaps] : []),
    ...(plan.tables.length > 0
      ? [
          '',
          'For the statements, add --format access-sql or --format erasure-sql. Lineament never runs them.',
        ]
      : []),
  ].map((line) => `${printable(line)}\n`);
}
