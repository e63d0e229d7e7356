import { createReadStream } from 'node:fs';
import { LineamentError } from '@/engine/base/errors';
import { verifyExport } from '@/server/core/audit/verify-export';
import { explainFileError } from '@/server/platform/file-errors';
import { UnreadableFile } from '@/server/sources/export/unreadable-file';
import { EXIT, type Outcome } from '../outcome';
import { jsonReport } from '../reporters/json';
import { verifyText } from '../reporters/verify-text';

interface Options {
  format: 'text' | 'json';
  hash?: string;
}

export async function runVerify(file: string, { format, hash }: Options): Promise<Outcome> {
  const result = await verifyExport(createReadStream(file), hash).catch((error) => {
    if (error instanceof UnreadableFile) throw new LineamentError('bad-input', `${file} ${error.message}.`);
    return explainFileError(file, error);
  });
  return {
    output: format === 'json' ? jsonReport(result) : verifyText(result),
    exitCode: result.verdict === 'intact' ? EXIT.ok : EXIT.gateFailed,
  };
}
