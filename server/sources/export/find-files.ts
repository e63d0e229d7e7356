import { createReadStream, type Stats } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { LineamentError } from '@/engine/errors';
import { explainFileError } from '@/server/file-errors';
import { CHUNK_BYTES, type Chunks } from './decode';
import type { ExportFile } from './export-source';
import { compareFileNames } from './file-order';

const EXPORT_NAME = /\.(json|jsonl|ndjson)(\.gz)?$/i;

/** The file itself, or the exports in a folder and its subfolders, in the order of their names. */
export async function findExportFiles(path: string): Promise<ExportFile[]> {
  const files = await collect(path, await statOf(path));
  if (files.length === 0) throw new LineamentError('bad-input', `${path} holds no .json or .jsonl file.`);
  return files;
}

async function collect(path: string, stats: Stats): Promise<ExportFile[]> {
  if (!stats.isDirectory()) return [{ name: path, size: stats.size, open: () => readChunks(path) }];
  const entries = await readdir(path, { withFileTypes: true }).catch((error) =>
    explainFileError(path, error),
  );
  const files: ExportFile[] = [];
  for (const entry of entries.sort((a, b) => compareFileNames(a.name, b.name))) {
    if (entry.name.startsWith('.') || !(entry.isDirectory() || EXPORT_NAME.test(entry.name))) continue;
    const child = join(path, entry.name);
    files.push(...(await collect(child, await statOf(child))));
  }
  return files;
}

function statOf(path: string): Promise<Stats> {
  return stat(path).catch((error) => explainFileError(path, error));
}

async function* readChunks(path: string): Chunks {
  try {
    yield* createReadStream(path, { highWaterMark: CHUNK_BYTES });
  } catch (error) {
    explainFileError(path, error);
  }
}
