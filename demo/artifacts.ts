import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rename, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { compareText, isRecord } from '@/engine/base/collections';
import { catalogSchema, manifestSchema } from '@/engine/catalog/dbt/artifacts';
import { pythonEnvironment } from '@/scripts/python-environment';
import { metadataOf, type Variant } from './metadata';
import { warehouseScript } from './warehouse-script';

export const DEMO_FOLDER = import.meta.dirname;

/** Builds the project with real dbt, and returns the text of each file of the variant, by its path in this folder. */
export async function buildDemoFiles(variant: Variant): Promise<Record<string, string>> {
  const dbt = join(await pythonEnvironment('dbt', join(DEMO_FOLDER, 'requirements.txt')), 'dbt');
  const scratch = await mkdtemp(join(tmpdir(), 'lineament-demo-'));
  const env = {
    ...process.env,
    DO_NOT_TRACK: '1',
    DEMO_WAREHOUSE: join(scratch, 'harbourlight.duckdb'),
    DBT_PROFILES_DIR: DEMO_FOLDER,
    DBT_TARGET_PATH: scratch,
    DBT_LOG_PATH: scratch,
  };
  const read = async (name: string): Promise<Record<string, Record<string, unknown>>> =>
    JSON.parse(await readFile(join(scratch, name), 'utf8'));

  try {
    for (const command of [['build'], ['docs', 'generate', '--no-compile']]) {
      await promisify(execFile)(dbt, [...command, '--vars', JSON.stringify({ variant })], {
        cwd: DEMO_FOLDER,
        env,
      }).catch((error) => {
        throw new Error(`dbt ${command.join(' ')} failed:\n${error.stdout}${error.stderr}`);
      });
      if (command[0] === 'build') await rename(join(scratch, 'manifest.json'), join(scratch, 'built.json'));
    }
    const [manifest, catalog] = [await read('built.json'), await read('catalog.json')];
    // Keeping only what Lineament reads drops the macros, the local paths and the times of the run.
    const { nodes, ...rest } = manifestSchema.parse(manifest);
    const models = Object.fromEntries(
      Object.entries(nodes).filter(([, node]) => node.resource_type === 'model'),
    );
    const { dbt_schema_version, adapter_type } = manifest.metadata ?? {};
    const folder = `catalogs/${variant}`;
    return {
      ...(variant === 'faulty' && { 'warehouse.sql': warehouseScript(nodes) }),
      [`${folder}/dbt/manifest.json`]: format({
        ...rest,
        metadata: { dbt_schema_version, adapter_type },
        nodes: models,
      }),
      [`${folder}/dbt/catalog.json`]: format({
        ...catalogSchema.parse(catalog),
        metadata: { dbt_schema_version: catalog.metadata?.dbt_schema_version },
      }),
      [`${folder}/datahub.json`]: format(metadataOf(variant)),
    };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** With sorted keys and no nulls, since dbt lists nodes in the order in which its threads finish. */
function format(value: object): string {
  const tidy = (_key: string, member: unknown): unknown =>
    isRecord(member)
      ? Object.fromEntries(
          Object.entries(member)
            .filter(([, inner]) => inner !== null)
            .sort(([a], [b]) => compareText(a, b)),
        )
      : member;
  return `${JSON.stringify(value, tidy, 1)}\n`;
}
