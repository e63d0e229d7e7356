import { createReadStream, existsSync, type Stats } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { LineamentError } from '@/engine/base/errors';
import { explainFileError } from '@/server/platform/file-errors';
import { ARTIFACT_NAMES, artifactKindOf } from './dbt/dbt-source';
import { CHUNK_BYTES, type Chunks } from './export/decode';
import type { ExportFile } from './export/export-source';
import { compareFileNames } from './export/file-order';

const EXPORT_NAME = /\.(json|jsonl|ndjson)(\.gz)?$/i;

/** The file itself, a dbt project's artifacts, or the exports in a folder and its subfolders by name. */
export async function findFiles(path: string): Promise<ExportFile[]> {
  const files = await collect(path);
  const [file] = files;
  if (!file) throw new LineamentError('bad-input', `${path} holds no .json or .jsonl file.`);
  const isArtifact =
    file.name === path && ARTIFACT_NAMES.includes(basename(path)) && (await artifactKindOf(file));
  return isArtifact ? ((await artifactsIn(dirname(path))) ?? files) : files;
}

async function collect(path: string): Promise<ExportFile[]> {
  const stats = await statOf(path);
  if (!stats.isDirectory())
    return [{ name: path, size: stats.size, isOnDisk: true, open: () => readChunks(path) }];
  const artifacts = (await artifactsIn(path)) ?? (await artifactsOfProject(path));
  if (artifacts) return artifacts;

  const entries = await readdir(path, { withFileTypes: true }).catch((error) =>
    explainFileError(path, error),
  );
  const files: ExportFile[] = [];
  for (const entry of entries.sort((a, b) => compareFileNames(a.name, b.name))) {
    if (entry.name.startsWith('.') || !(entry.isDirectory() || EXPORT_NAME.test(entry.name))) continue;
    files.push(...(await collect(join(path, entry.name))));
  }
  return files;
}

/** A target folder holds other JSON files too, which are not exports. */
async function artifactsIn(folder: string): Promise<ExportFile[] | undefined> {
  if (!existsSync(join(folder, 'manifest.json'))) return undefined;
  const files = (
    await Promise.all(
      ARTIFACT_NAMES.map((name) => join(folder, name))
        .filter(existsSync)
        .map(collect),
    )
  ).flat();
  const [manifest] = files;
  return manifest && (await artifactKindOf(manifest)) ? files : undefined;
}

async function artifactsOfProject(folder: string): Promise<ExportFile[] | undefined> {
  const settings = await readFile(join(folder, 'dbt_project.yml'), 'utf8').catch(() => null);
  const target = resolve(
    folder,
    /^target-path:\s*["']?([^"'#\r\n]+)/m.exec(settings ?? '')?.[1]?.trim() ?? 'target',
  );
  const artifacts = await artifactsIn(target);
  if (artifacts || settings === null) return artifacts;
  throw new LineamentError(
    'bad-input',
    `${folder} is a dbt project with no manifest.json in ${target}. Run \`dbt docs generate\` there first.`,
  );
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
