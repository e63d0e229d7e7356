import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { LineamentError } from '@/engine/base/errors';
import { type RunResults, runResultsSchema } from '@/engine/dbt-fix/build-result';
import { STOP_SIGNALS } from '@/server/platform/interruption';

import { projectEnvironment } from './project-environment';

export interface DbtRun {
  /** The scratch copy of the project. */
  folder: string;
  /** Where its artifacts and logs go. */
  output: string;
  profilesDir?: string | null;
}

const KEPT_OUTPUT = 1500;
const QUIET = { DO_NOT_TRACK: '1', DBT_SEND_ANONYMOUS_USAGE_STATS: 'false', DBT_USE_COLORS: 'false' };

/** Throws where dbt did not get as far as running anything, which says nothing about the fix. */
export async function runDbt(
  args: readonly string[],
  run: DbtRun,
): Promise<{ hasSucceeded: boolean; results: RunResults }> {
  const resultsPath = join(run.output, 'run_results.json');
  await rm(resultsPath, { force: true });
  const { code, cause } = await startDbt(args, run);
  const written = await readFile(resultsPath, 'utf8').catch(() => null);
  if (written !== null)
    return { hasSucceeded: code === 0, results: runResultsSchema.parse(JSON.parse(written)) };
  throw new LineamentError('bad-input', `dbt stopped before it built anything.${cause ? `\n${cause}` : ''}`);
}

/** Runs dbt to its end. `cause` is the last that it said. */
export async function startDbt(
  args: readonly string[],
  { folder, output, profilesDir }: DbtRun,
): Promise<{ code: number | null; cause: string }> {
  const program = process.env.LINEAMENT_DBT || 'dbt';
  const profiles = profilesDir || process.env.DBT_PROFILES_DIR;
  const child = spawn(/[\\/]/.test(program) ? resolve(program) : program, args, {
    cwd: folder,
    stdio: ['ignore', 'pipe', 'pipe'],
    env: projectEnvironment({
      ...QUIET,
      ...{ DBT_PROJECT_DIR: folder, DBT_TARGET_PATH: output, DBT_LOG_PATH: output, DBT_WRITE_JSON: 'true' },
      DBT_PROFILES_DIR: profiles ? resolve(profiles) : undefined,
    }),
  });
  let printed = '';
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (chunk) => {
      printed = (printed + chunk).slice(-KEPT_OUTPUT);
    });

  const stop = (): void => void child.kill();
  // First in line, since the next listener removes the scratch copy and ends this process.
  for (const signal of STOP_SIGNALS) process.prependOnceListener(signal, stop);
  const [code] = await once(child, 'close')
    .catch((error: NodeJS.ErrnoException) => {
      throw new LineamentError(
        'bad-input',
        `${program} ${error.code === 'ENOENT' ? 'was not found' : `cannot be started (${error.code})`}. ` +
          "Install dbt with your warehouse's adapter, and put it on PATH or name it in LINEAMENT_DBT.",
      );
    })
    .finally(() => {
      for (const signal of STOP_SIGNALS) process.off(signal, stop);
    });

  const said = stripVTControlCharacters(printed)
    .replace(/^\d\d:\d\d:\d\d\s+/gm, '')
    .trim();
  return { code, cause: said.split(/Encountered an error:\s*/).at(-1) ?? '' };
}
