import { groupBy, unique } from '@/engine/base/collections';
import { describeChange } from '@/engine/record/changes';
import { ACTIVITY_FIELDS, describeField, RECORD_FIELDS, recordHeadline } from '@/engine/record/wording';
import { sheetOf, writeWorkbook } from '@/engine/reports/workbook';
import { describeGaps, describeStanding, RECORD_TITLE, type RecordDocument } from './record-document';

export function recordWorkbook(document: RecordDocument): Promise<Uint8Array> {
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
  return writeWorkbook(sheets);
}
