import { isRecord } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { MalformedRecord } from '@/engine/catalog/aspects/malformed-record';
import { applyRecord, looksLikeRecord, noteUnparsed } from '@/engine/catalog/aspects/records';
import type { Problem, ReadContext, Source } from '../source';
import { type Chunks, textOf, toUtf8 } from './decode';
import { RecordSplitter } from './record-splitter';
import { UnreadableFile } from './unreadable-file';

export interface ExportFile {
  name: string;
  /** How many bytes `open` yields. */
  size: number;
  /** Its name is its path, which that of an upload is not. */
  isOnDisk?: boolean;
  open(): Chunks;
}

export function exportSource(file: ExportFile): Source {
  return {
    name: file.name,
    isFile: true,
    async read(context) {
      try {
        await readRecords(file, context);
      } catch (error) {
        if (error instanceof UnreadableFile)
          throw new LineamentError('bad-input', `${file.name} ${error.message}.`);
        throw error;
      }
    },
  };
}

async function readRecords(file: ExportFile, { store, onProgress, onMalformed }: ReadContext): Promise<void> {
  let applied = 0;
  let first: { value: unknown; problem: Problem } | undefined;

  const take = (value: unknown, bytes: Buffer, line: number): void => {
    try {
      if (value === undefined) throw new MalformedRecord('it is not valid JSON');
      applyRecord(store, value);
      applied++;
    } catch (error) {
      if (!(error instanceof MalformedRecord)) throw error;
      if (value === undefined) noteUnparsed(store, textOf(bytes));
      const problem = { where: `${file.name}, line ${line}`, reason: error.message };
      first ??= { value, problem };
      onMalformed(problem);
    }
  };
  const splitter = new RecordSplitter(
    (bytes, line) => take(parseRecord(bytes), bytes, line),
    (bytes, line) => {
      const value = parseRecord(bytes);
      if (value !== undefined) take(value, bytes, line);
      return value !== undefined;
    },
  );

  async function* withProgress(): Chunks {
    let done = 0;
    for await (const chunk of file.open()) {
      yield chunk;
      done += chunk.length;
      onProgress({ label: `Reading ${file.name}`, fraction: Math.min(1, done / file.size) });
    }
  }

  for await (const chunk of toUtf8(withProgress())) splitter.write(chunk);
  splitter.end();
  if (applied === 0)
    throw new UnreadableFile(
      first ? whyForeign(first.value, first.problem) : 'is empty: it holds no records',
    );
}

/** Undefined where the bytes are not JSON. */
function parseRecord(bytes: Buffer): unknown {
  try {
    return JSON.parse(textOf(bytes));
  } catch {
    return undefined;
  }
}

function whyForeign(value: unknown, { reason }: Problem): string {
  if (isRecord(value) && isRecord(value.metadata) && 'dbt_schema_version' in value.metadata) {
    return 'is a dbt artifact. Give it as a file under the name that dbt gave it';
  }
  if (value === undefined || looksLikeRecord(value))
    return `holds no record that can be read. In the first, ${reason}`;
  return 'is not a DataHub export: it is JSON, but holds no MCE or MCP record';
}
