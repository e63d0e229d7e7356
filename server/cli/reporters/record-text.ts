import { listOf } from '@/engine/base/prose';
import { printable } from '@/engine/base/untrusted-text';
import { describeChange } from '@/engine/record/changes';
import {
  ACTIVITY_FIELDS,
  createTableNamer,
  describeField,
  RECORD_FIELDS,
  recordHeadline,
} from '@/engine/record/wording';
import { describeGaps, type RecordDocument } from '@/engine/reports/record/record-document';

export function recordText({ record, changes }: RecordDocument): string[] {
  const nameOf = createTableNamer(record);
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? ['', title, ...lines.map((line) => `  ${line}`)] : [];
  return [
    recordHeadline(record),
    ...(record.activities.length === 0
      ? ['Declare them under activities in the policy.']
      : RECORD_FIELDS.map((field) => `${field.title}: ${describeField(field, record)}`)),
    ...section('Changes', changes?.length === 0 ? ['None.'] : (changes?.map(describeChange) ?? [])),
    ...record.activities.flatMap((activity) =>
      section(activity.name, [
        ...ACTIVITY_FIELDS.map((field) => `${field.title}: ${describeField(field, activity)}`),
        `Tables: ${listOf(activity.tables.map(nameOf)) || 'None found'}`,
        ...activity.openPoints.map((point) => `Open: ${point}`),
      ]),
    ),
    ...section('Personal data in no activity', record.unrecorded.map(nameOf)),
    ...section('Not checked', describeGaps(record)),
  ].map((line) => `${printable(line)}\n`);
}
