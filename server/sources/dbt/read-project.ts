import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { parse } from 'yaml';
import * as z from 'zod';
import { compareText } from '@/engine/base/collections';
import { digestOf } from '@/engine/base/digest';
import { LineamentError, messageOf } from '@/engine/base/errors';
import { type Manifest, manifestSchema } from '@/engine/catalog/dbt/artifacts';
import { explainFileError } from '@/server/platform/file-errors';

// Stored with a catalog, so only add optional fields.
export const dbtSettingsSchema = z.object({
  folder: z.string(),
  /** Where profiles.yml is, if dbt would not find it. */
  profilesDir: z.string().nullish(),
  /** In place of the one in the project's target folder. */
  manifest: z.string().nullish(),
});

export type DbtSettings = z.output<typeof dbtSettingsSchema>;

const configSchema = z.object({
  name: z.string(),
  'model-paths': z.array(z.string()).default(['models']),
  'macro-paths': z.array(z.string()).default(['macros']),
  'test-paths': z.array(z.string()).default(['tests']),
  'target-path': z.string().default('target'),
  'log-path': z.string().default('logs'),
  'packages-install-path': z.string().default('dbt_packages'),
});

export type ProjectConfig = z.output<typeof configSchema>;

const CODE_FILE = /\.(sql|ya?ml|py)$/;

export async function readConfig(folder: string): Promise<ProjectConfig> {
  const path = join(folder, 'dbt_project.yml');
  if (existsSync(folder) && !existsSync(path))
    throw new LineamentError('bad-input', `${folder} is not a dbt project: it has no dbt_project.yml.`);
  const text = await readFile(path, 'utf8').catch((error) => explainFileError(folder, error));
  return readAs(path, configSchema, () => parse(text, { uniqueKeys: false }));
}

export function manifestPathOf({ folder, manifest }: DbtSettings, config: ProjectConfig): string {
  return manifest ?? resolve(folder, config['target-path'], 'manifest.json');
}

export async function readManifest(settings: DbtSettings, config: ProjectConfig): Promise<Manifest> {
  const [{ folder }, path] = [settings, manifestPathOf(settings, config)];
  if (!existsSync(path))
    throw new LineamentError('bad-input', `${path} does not exist. Run \`dbt compile\` in ${folder} first.`);
  const text = await readFile(path, 'utf8').catch((error) => explainFileError(path, error));
  return readAs(path, manifestSchema, () => JSON.parse(text.replace(/^\ufeff/, '')));
}

/** Whether a folder holds what dbt or another tool has made, and nothing that a build needs. */
export function isByproduct(path: string, folder: string, config: ProjectConfig): boolean {
  const isOwn = [config['target-path'], config['log-path']].some(
    (own) => resolve(folder, own) === resolve(path),
  );
  return isOwn || /[\\/](\.git|node_modules)$/.test(path) || existsSync(join(path, 'pyvenv.cfg'));
}

/** The project's own SQL, YAML and Python. Symbolic links are not followed, since an edit must stay in the project. */
export async function readCode(
  folder: string,
  config: ProjectConfig,
  also?: string,
): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  const packages = resolve(folder, config['packages-install-path']);
  const pending = [''];
  for (const prefix of pending) {
    const here = join(folder, prefix);
    const entries = await readdir(here, { withFileTypes: true }).catch((error) =>
      explainFileError(here, error),
    );
    for (const entry of entries.filter(({ name }) => !name.startsWith('.'))) {
      const [path, full] = [prefix + entry.name, resolve(here, entry.name)];
      if (entry.isDirectory() && full !== packages && !isByproduct(full, folder, config))
        pending.push(`${path}/`);
      if (!entry.isFile() || path === 'profiles.yml' || !(CODE_FILE.test(path) || path === also)) continue;
      const bytes = await readFile(full).catch((error) => explainFileError(full, error));
      if (isUtf8(bytes)) files.set(path, bytes.toString());
    }
  }
  return files;
}

/** Equal exactly while the code is. */
export function fingerprintOf(files: ReadonlyMap<string, string>): string {
  const code = [...files].filter(([path]) => CODE_FILE.test(path));
  return digestOf(JSON.stringify(code.sort(([a], [b]) => compareText(a, b))));
}

function readAs<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
  read: () => unknown,
): z.output<Schema> {
  try {
    return schema.parse(read());
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const cause = issue
      ? `At ${issue.path.join(' / ') || 'its top'}: ${issue.message}`
      : messageOf(error).split('\n')[0];
    throw new LineamentError('bad-input', `${path} is not as dbt expects it. ${cause}`);
  }
}
