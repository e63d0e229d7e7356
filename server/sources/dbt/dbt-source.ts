import { basename, dirname } from 'node:path';
import type * as z from 'zod';
import { isRecord } from '@/engine/base/collections';
import { LineamentError, messageOf } from '@/engine/base/errors';
import { type ArtifactOptions, applyArtifacts } from '@/engine/catalog/dbt/apply-artifacts';
import { catalogSchema, MANIFEST_VERSIONS, sourceFreshnessSchema } from '@/engine/catalog/dbt/artifacts';
import { FUSION_MANIFEST_VERSION, replacePlaceholders } from '@/engine/catalog/dbt/fusion';
import { type ProjectManifest, projectManifestSchema } from '@/engine/catalog/dbt/project-manifest';
import { dialectOf } from '@/engine/sql/dialects';
import { textOf, toUtf8 } from '../export/decode';
import type { ExportFile } from '../export/export-source';
import { UnreadableFile } from '../export/unreadable-file';
import type { Source } from '../source';
import type { SqlRequest } from '../sql/sql-worker';
import type { ProjectMemory, WithNodes } from './project-memory';
import { readSeeds } from './read-seeds';

export const ARTIFACT_NAMES = ['manifest.json', 'catalog.json', 'sources.json'];

export interface ProjectOptions extends Omit<ArtifactOptions, 'memory'> {
  memory?: ProjectMemory;
  /** Is given the models' SQL as soon as it is known, so that it can be parsed while the rest is read. */
  onCompiledSql?(requests: SqlRequest[]): void;
}

const SCHEMA_VERSION = /"dbt_schema_version"\s*:\s*"[^"]*?([\w-]+)\\?\/v(\d+)/;
const HEAD_BYTES = 1 << 16;

/** `manifest`, `catalog`, `sources` or another of dbt's artifacts. Null for any other file. */
export async function artifactKindOf(file: ExportFile): Promise<string | null> {
  // A pipe has no size, and can be read only once.
  if (file.size === 0) return null;
  let head = '';
  try {
    for await (const chunk of toUtf8(file.open())) {
      head += chunk.toString('utf8', 0, HEAD_BYTES);
      if (head.length >= HEAD_BYTES) break;
    }
  } catch (error) {
    // The export reader will meet the same fault, and say what it is.
    if (error instanceof UnreadableFile) return null;
    throw error;
  }
  if (!head.trimStart().startsWith('{')) return null;
  // A tool that sorts keys moves the version far from the start.
  const isNamed = ARTIFACT_NAMES.includes(basename(file.name)) && !head.includes('urn:li:');
  return SCHEMA_VERSION.exec(head)?.[1] ?? (isNamed ? basename(file.name, '.json') : null);
}

/** The artifacts of one project, by their kind. Beside ones that lie on disk, the files of its seeds are read too. */
export function dbtSource(
  files: readonly [kind: string, file: ExportFile][],
  options?: ProjectOptions,
): Source {
  const only = (wanted: string): ExportFile | undefined => {
    const [first, second] = files.filter(([kind]) => kind === wanted).map(([, file]) => file);
    if (first && second)
      throw new LineamentError(
        'bad-input',
        `${first.name} and ${second.name} are both a dbt ${wanted}. Give one.`,
      );
    return first;
  };
  const [manifest, catalog, sources] = ['manifest', 'catalog', 'sources'].map(only);
  if (!manifest) {
    throw new LineamentError(
      'bad-input',
      `${files[0]?.[1].name} is a dbt artifact, and needs the project's manifest.json with it.`,
    );
  }
  return {
    name: dirname(manifest.name),
    isFile: true,
    async read({ store, onProgress }) {
      onProgress({ label: `Reading ${manifest.name}`, fraction: 0 });
      const read = async <Artifact extends WithNodes>(
        kind: string,
        file: ExportFile,
        checkJson: (json: unknown) => Artifact,
      ): Promise<Artifact> => {
        const bytes = await readBytes(file);
        return options?.memory?.read(kind, bytes, checkJson) ?? checkJson(parseJson(bytes, file.name));
      };
      const project = await read('manifest', manifest, (json) => checkManifest(json, manifest.name, options));
      applyArtifacts(
        store,
        {
          manifest: project,
          seeds: manifest.isOnDisk ? await readSeeds(project, manifest.name) : undefined,
          catalog:
            catalog && (await read('catalog', catalog, (json) => check(json, catalogSchema, catalog.name))),
          sources:
            sources &&
            check(parseJson(await readBytes(sources), sources.name), sourceFreshnessSchema, sources.name),
        },
        { ...options, memory: options?.memory?.readings },
      );
    },
  };
}

function checkManifest(json: unknown, name: string, options?: ProjectOptions): ProjectManifest {
  refuseUnknownVersion(json, name);
  replacePlaceholders(json);
  options?.onCompiledSql?.(compiledSqlIn(json));
  return check(json, projectManifestSchema, name);
}

async function readBytes({ name, open }: ExportFile): Promise<Buffer> {
  try {
    const chunks: Buffer[] = [];
    for await (const chunk of toUtf8(open())) chunks.push(chunk);
    return Buffer.concat(chunks.splice(0));
  } catch (error) {
    throw explainFailure(error, name);
  }
}

function parseJson(bytes: Buffer, name: string): unknown {
  try {
    return JSON.parse(textOf(bytes));
  } catch (error) {
    throw explainFailure(error, name);
  }
}

function explainFailure(error: unknown, name: string): LineamentError {
  if (error instanceof LineamentError) return error;
  const cause =
    error instanceof SyntaxError
      ? `is truncated or is not valid JSON: ${error.message}`
      : `cannot be read: it ${messageOf(error)}`;
  return new LineamentError('bad-input', `${name} ${cause}.`);
}

/** From a manifest that is not yet checked. */
function compiledSqlIn(manifest: unknown): SqlRequest[] {
  if (!isRecord(manifest) || !isRecord(manifest.nodes) || !isRecord(manifest.metadata)) return [];
  const { grammar } = dialectOf(String(manifest.metadata.adapter_type));
  return Object.values(manifest.nodes)
    .filter(isRecord)
    .filter(
      ({ resource_type: type, language }) =>
        (type === 'model' || type === 'snapshot') && language !== 'python',
    )
    .flatMap(({ compiled_code: text }) => (text && typeof text === 'string' ? { text, grammar } : []));
}

function refuseUnknownVersion(manifest: unknown, name: string): void {
  const address =
    isRecord(manifest) && isRecord(manifest.metadata) ? manifest.metadata.dbt_schema_version : undefined;
  const version = Number(/\/v(\d+)/.exec(String(address))?.[1]);
  const { oldest, newest } = MANIFEST_VERSIONS;
  if (Number.isNaN(version))
    throw new LineamentError('bad-input', `${name} is not a dbt manifest: it has no dbt_schema_version.`);
  if (version !== FUSION_MANIFEST_VERSION && (version < oldest || version > newest)) {
    throw new LineamentError(
      'bad-input',
      `${name} is a v${version} manifest. Lineament reads v${oldest} to v${newest}, from dbt 1.3 on, and dbt Fusion's v${FUSION_MANIFEST_VERSION}.`,
    );
  }
}

function check<Schema extends z.ZodType>(value: unknown, schema: Schema, name: string): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new LineamentError(
    'bad-input',
    `${name} is not as dbt writes it. At ${issue?.path.join(' / ')}: ${issue?.message}.`,
  );
}
