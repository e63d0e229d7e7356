import type { WriteSheet } from 'hucre';
import { groupBy, unique } from '@/engine/base/collections';
import { truncate } from '@/engine/base/prose';
import { printable } from '@/engine/base/untrusted-text';
import { describeChange } from '@/engine/record/changes';
import { ACTIVITY_FIELDS, describeField, RECORD_FIELDS, recordHeadline } from '@/engine/record/wording';
import { describeGaps, describeStanding, RECORD_TITLE, type RecordDocument } from './record-document';

export const WORKBOOK_TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet';

/** Excel refuses a file with a longer one. */
const MAX_CELL = 32_767;
const WIDTHS = { least: 14, most: 48 };
const WRAPPED = { alignment: { wrapText: true, vertical: 'top' } } as const;

export async function recordWorkbook(document: RecordDocument): Promise<Uint8Array> {
  const { record, changes = [] } = document;
  const homes = groupBy(
    record.activities.flatMap(({ name, tables }) => tables.map((urn) => ({ name, urn }))),
    ({ urn }) => urn,
  );
  const unrecorded = new Set(record.unrecorded);
  const sheets = [
    sheetOf(
      'About',
      [RECORD_TITLE, 'Article 30 of the GDPR'],
      [
        ['Summary', recordHeadline(record)],
        ['Sign-off', describeStanding(document)],
        ...RECORD_FIELDS.map((field) => [field.title, describeField(field, record)]),
        ...changes.map((change) => ['Changed', describeChange(change)]),
        ...describeGaps(record).map((gap) => ['Not checked', gap]),
      ],
    ),
    sheetOf(
      'Activities',
      ['Activity', ...ACTIVITY_FIELDS.map(({ title }) => title), 'Open points'],
      record.activities.map((activity) => [
        activity.name,
        ...ACTIVITY_FIELDS.map((field) => describeField(field, activity)),
        activity.openPoints.join(' '),
      ]),
    ),
    sheetOf(
      'Tables',
      ['Table', 'System', 'Activities', 'Region', 'Retention', 'Personal columns', 'Fideslang categories'],
      record.tables.map(({ asset, name, system, regions, retention, columns }) => [
        ...[
          name,
          system,
          homes
            .get(asset)
            ?.map((home) => home.name)
            .join('; ') ?? (unrecorded.has(asset) ? 'None' : 'Cannot be told'),
        ],
        ...[regions.join('; ') || 'Not stated', retention ?? 'Not stated'],
        columns.map((column) => column.name).join('; '),
        unique(columns.map(({ category }) => category)).join('; '),
      ]),
    ),
  ];
  const { writeXlsx } = await import('hucre/xlsx');
  return writeXlsx({ sheets });
}

/** Every cell is written as text, so none can be a formula. */
function sheetOf(name: string, header: readonly string[], body: readonly (readonly string[])[]): WriteSheet {
  const rows = [header, ...body].map((row) =>
    row.map((cell) => truncate(printable(cell.toWellFormed()), MAX_CELL)),
  );
  const widthAt = (at: number): number =>
    rows.reduce((width, row) => Math.max(width, (row[at]?.length ?? 0) + 2), WIDTHS.least);
  const cells = rows.flatMap((row, line) =>
    row.map(
      (value, at) =>
        [
          `${line},${at}`,
          { value, type: 'string', style: { ...WRAPPED, font: { bold: line === 0 } } },
        ] as const,
    ),
  );
  return {
    name,
    rows,
    cells: new Map(cells),
    columns: header.map((_, at) => ({
      width: Math.min(widthAt(at), WIDTHS.most * (header.length > 2 ? 1 : 2)),
    })),
    freezePane: { rows: 1, columns: 1 },
  };
}
