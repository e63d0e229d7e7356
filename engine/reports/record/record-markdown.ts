import { code, escapeMarkdown } from '@/engine/base/untrusted-text';
import { describeChange } from '@/engine/record/changes';
import {
  ACTIVITY_FIELDS,
  createTableNamer,
  describeField,
  type Field,
  RECORD_FIELDS,
  recordHeadline,
} from '@/engine/record/wording';
import { describeGaps, describeStanding, RECORD_TITLE, type RecordDocument } from './record-document';

export function recordMarkdown(document: RecordDocument): string {
  const { record, changes = [] } = document;
  const nameOf = createTableNamer(record);
  const tablesOf = (urns: readonly string[]): string[] => urns.map((urn) => code(nameOf(urn)));
  const blocks = [
    `# ${RECORD_TITLE}`,
    escapeMarkdown(`${recordHeadline(record)} ${describeStanding(document)}`),
    fieldTable(RECORD_FIELDS, record),
    ...section('## Changes', changes.map(describeChange).map(escapeMarkdown)),
    ...record.activities.flatMap((activity) => [
      `## ${escapeMarkdown(activity.name)}`,
      fieldTable(ACTIVITY_FIELDS, activity),
      ...section('### Open points', activity.openPoints.map(escapeMarkdown)),
      ...section('### Tables', tablesOf(activity.tables)),
    ]),
    ...section('## Personal data in no activity', tablesOf(record.unrecorded)),
    ...section('## Not checked', describeGaps(record).map(escapeMarkdown)),
  ];
  return `${blocks.join('\n\n')}\n`;
}

function fieldTable<Owner>(fields: readonly Field<Owner>[], owner: Owner): string {
  const rows = fields.map((field) => `| ${field.title} | ${escapeMarkdown(describeField(field, owner))} |`);
  return ['| Item | Entry |', '|---|---|', ...rows].join('\n');
}

function section(heading: string, items: readonly string[]): string[] {
  return items.length > 0 ? [heading, items.map((item) => `- ${item}`).join('\n')] : [];
}
