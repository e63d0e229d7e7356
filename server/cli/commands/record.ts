import { LineamentError } from '@/engine/base/errors';
import { buildRecord } from '@/engine/record/build-record';
import { recordChanges } from '@/engine/record/changes';
import { type ProcessingRecord, recordSchema } from '@/engine/record/record-schema';
import { fidesManifest } from '@/engine/reports/record/fides-manifest';
import { describeGaps, jsonOfRecord, type RecordDocument } from '@/engine/reports/record/record-document';
import { recordMarkdown } from '@/engine/reports/record/record-markdown';
import { recordWorkbook } from '@/engine/reports/record/record-workbook';
import { checkDestination, saveFile } from '@/server/measure/save-file';
import { loadCatalogAndPolicy } from '../load';
import { EXIT, type Outcome } from '../outcome';
import { readText } from '../read-text';
import { jsonReport } from '../reporters/json';
import { recordText } from '../reporters/record-text';
import { warn } from '../terminal';

export interface RecordOptions {
  from: string[];
  policy?: string;
  since?: string;
  out?: string;
  format: keyof typeof REPORTERS | 'xlsx' | 'fides';
}

const REPORTERS = {
  text: recordText,
  json: (document: RecordDocument) => jsonReport(jsonOfRecord(document)),
  markdown: (document: RecordDocument) => [recordMarkdown(document)],
};

export async function runRecord(options: RecordOptions): Promise<Outcome> {
  const { format, out, since } = options;
  if (out !== undefined)
    await checkDestination(
      out,
      [...options.from, options.policy, since].filter((path) => path !== undefined),
    );
  else if (format === 'xlsx')
    throw new LineamentError('bad-input', 'A workbook needs a file. Give --out record.xlsx.');
  const earlier = since === undefined ? null : await readRecord(since);
  const { catalog, policy } = await loadCatalogAndPolicy(options, { isLineageOnly: true });
  const record = buildRecord(catalog, policy);
  const document = { record, ...(earlier && { changes: recordChanges(earlier, record) }) };

  // A manifest has no place for these, and they must not pass for clean.
  if (format === 'fides') for (const gap of describeGaps(record)) warn(`Not checked: ${gap}`);
  const output =
    format === 'xlsx'
      ? []
      : format === 'fides'
        ? [fidesManifest(catalog, policy)]
        : REPORTERS[format](document);
  if (out === undefined) return { output, exitCode: EXIT.ok };
  await saveFile(out, format === 'xlsx' ? [await recordWorkbook(document)] : [...output]);
  warn(`Wrote ${out}.`);
  return { output: [], exitCode: EXIT.ok };
}

async function readRecord(path: string): Promise<ProcessingRecord> {
  const text = await readText(path);
  try {
    return recordSchema.parse(JSON.parse(text));
  } catch {
    throw new LineamentError('bad-input', `${path} is not a record that Lineament wrote as JSON.`);
  }
}
