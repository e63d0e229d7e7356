import { existsSync } from 'node:fs';
import { constants, cp, mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { LineamentError } from '@/engine/base/errors';
import { type BuildResult, judgeRun } from '@/engine/dbt-fix/build-result';
import type { StandIn } from '@/engine/dbt-fix/plan';
import { STAND_IN_MACRO, standInFiles } from '@/engine/dbt-fix/stand-in';
import type { PlannedFix } from '@/server/core/graph/plan-in-project';
import { explainFileError } from '@/server/platform/file-errors';
import { removingAfter } from '@/server/platform/temporary';
import {
  type DbtSettings,
  fingerprintOf,
  isByproduct,
  type ProjectConfig,
  readCode,
  readConfig,
} from '@/server/sources/dbt/read-project';
import { type DbtRun, runDbt } from './run-dbt';

export const UNBUILDABLE =
  'The change itself could not be made in the project, so a build would show nothing.';

const PROBE = 'lineament_every_value_fits';
const OWN_SOURCE_MACRO = /(?<=\{%-?\s*macro\s+)source(?=\s*\()/;

/** Builds the change with its fixes, and whatever they read, in a copy of the project that is removed afterwards. */
export async function buildFix(
  { plan, fingerprint }: PlannedFix,
  settings: DbtSettings,
  target: string,
): Promise<BuildResult> {
  const { recipe, edits } = plan;
  if (!recipe) throw new LineamentError('refused', UNBUILDABLE);
  return inProjectCopy(settings, async (run, config) => {
    const files = await readCode(run.folder, config);
    if (fingerprintOf(files) !== fingerprint)
      throw new LineamentError('conflict', 'The project changed while its fix was being made. Try again.');
    for (const { path, after } of edits) await put(run.folder, path, after);
    if (recipe.probe)
      await put(run.folder, join(config['test-paths'][0] ?? '', `${PROBE}.sql`), recipe.probe);
    const standIn = recipe.standIn && (await addStandIn(run.folder, config, files, recipe.standIn));

    const code = [
      ...files.values(),
      ...edits.filter(({ path }) => !path.endsWith('.csv')).map(({ after }) => after),
      plan.title,
      standIn,
    ].join('\n');
    const attempt = async (args: string[], mustRun: string[]): Promise<BuildResult> => {
      const all = [...args, `--target=${target}`];
      const { hasSucceeded, results } = await runDbt(all, run);
      return {
        ...judgeRun(results, { mustRun, hasSucceeded, code }),
        target,
        standIn,
        command: `dbt ${all.join(' ')}`,
      };
    };
    if (standIn) {
      const view = await attempt(['run', '--select', standIn], [`model.${config.name}.${standIn}`]);
      if (view.status === 'failed') return view;
    }
    const selection = ['--select', ...recipe.selectors.map((selector) => `@${selector}`)];
    const flags = [
      ...(standIn ? ['--exclude', standIn, ...recipe.exclusions] : []),
      ...(recipe.needsFullRefresh ? ['--full-refresh'] : []),
    ];
    const probes = recipe.probe ? [`test.${config.name}.${PROBE}`] : [];
    return attempt(['build', ...selection, ...flags], [...recipe.mustRun, ...probes]);
  });
}

export async function inProjectCopy<Result>(
  { folder, profilesDir }: DbtSettings,
  task: (run: DbtRun, config: ProjectConfig) => Promise<Result>,
): Promise<Result> {
  const config = await readConfig(folder);
  const source = await realpath(folder);
  const scratch = await mkdtemp(join(tmpdir(), 'lineament-fix-'));
  return removingAfter(scratch, async () => {
    const run = { folder: join(scratch, 'project'), output: join(scratch, 'output'), profilesDir };
    await cp(source, run.folder, {
      recursive: true,
      mode: constants.COPYFILE_FICLONE,
      filter: (path) => path === source || !isByproduct(path, source, config),
    }).catch((error) => explainFileError(error.path ?? folder, error));
    return task(run, config);
  });
}

async function addStandIn(
  folder: string,
  config: ProjectConfig,
  files: ReadonlyMap<string, string>,
  standIn: StandIn,
): Promise<string> {
  const own = [...files].find(([, text]) => OWN_SOURCE_MACRO.test(text));
  if (own) await put(folder, own[0], own[1].replace(OWN_SOURCE_MACRO, STAND_IN_MACRO));
  const { name, model, macros } = standInFiles(standIn, own !== undefined);
  await put(folder, join(config['model-paths'][0] ?? '', `${name}.sql`), model);
  await put(folder, join(config['macro-paths'][0] ?? '', `${name}.sql`), macros);
  return name;
}

/** A link in the copy leads back to the user's own files, so nothing is written through one. */
export async function put(folder: string, path: string, text: string): Promise<void> {
  const file = resolve(folder, path);
  let existing = dirname(file);
  while (!existsSync(existing)) existing = dirname(existing);
  if (relative(await realpath(folder), await realpath(existing)).startsWith('..'))
    throw new LineamentError(
      'refused',
      `${path} lies outside the project's folder, so it cannot be built in a copy.`,
    );
  await mkdir(dirname(file), { recursive: true });
  await rm(file, { force: true });
  await writeFile(file, text);
}
