// The GitHub Action's program. action.yml runs it in the workspace, so that SARIF's paths start there.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LineamentError, messageOf } from '@/engine/base/errors';
import { EXIT } from '@/server/cli/outcome';
import { inDiskTerms } from '@/server/platform/file-errors';
import { PACKAGE_ROOT } from '@/server/platform/package-root';
import { type ActionInputs, checkArguments, INPUT_PREFIX, readInputs } from './action-inputs';
import { keepComment } from './keep-comment';

type Result = 'passed' | 'failed' | 'cannot-tell' | 'error';

const RESULTS = new Map<number | null, Result>([
  [EXIT.ok, 'passed'],
  [EXIT.gateFailed, 'failed'],
  [EXIT.cannotTell, 'cannot-tell'],
]);
const COMPLAINTS = {
  failed: 'The change review failed. The job summary says why.',
  'cannot-tell':
    'Lineament cannot tell whether this change is safe. The job summary says what it cannot see.',
  error: 'Lineament could not run, so this change has not been checked. The log says why.',
};

const { env } = process;

function annotate(level: 'error' | 'warning' | 'notice', message: string): void {
  console.log(`::${level} title=Lineament::${message.replace(/[%\r\n]/g, encodeURIComponent)}`);
}

function appendTo(file: string | undefined, text: string): void {
  if (file) appendFileSync(file, text);
}

function runCheck(inputs: ActionInputs, folder: string, more: string[]): Result {
  const own: NodeJS.ProcessEnv = { LINEAMENT_HOME: folder, ...env };
  own.DATAHUB_GMS_TOKEN = inputs['datahub-token'] || env.DATAHUB_GMS_TOKEN;
  for (const name of Object.keys(own)) if (name.startsWith(INPUT_PREFIX)) delete own[name];
  // The runner obeys commands in what is printed, and the report quotes the pull request.
  const resume = randomUUID();
  console.log(`::stop-commands::${resume}`);
  const { status } = spawnSync(
    process.execPath,
    [join(PACKAGE_ROOT, 'dist', 'cli.js'), ...checkArguments(inputs), ...more],
    {
      stdio: ['ignore', 1, 1],
      env: own,
    },
  );
  console.log(`\n::${resume}::`);
  return RESULTS.get(status) ?? 'error';
}

/** The verdict stands whether or not it can be posted. A fork's token cannot write, which is no fault. */
async function comment(inputs: ActionInputs, body: string, isOnlyAnUpdate: boolean): Promise<void> {
  const [owner = '', repo = ''] = (env.GITHUB_REPOSITORY ?? '').split('/');
  const [apiUrl, token, pullRequest] = [
    env.GITHUB_API_URL,
    inputs['github-token'],
    Number(inputs['pull-request']),
  ];
  if (!inputs.comment || !pullRequest || !apiUrl || !token) return;
  try {
    await keepComment(
      { owner, repo, apiUrl, token },
      { pullRequest, key: inputs['comment-key'], body, isOnlyAnUpdate },
    );
  } catch (error) {
    if (error instanceof LineamentError && error.code === 'missing-privilege')
      annotate(
        'notice',
        "The token may not comment, as on a fork's pull request. The report is in the job summary.",
      );
    else annotate('warning', `${messageOf(error)} The report is in the job summary.`);
  }
}

async function runAction(inputs: ActionInputs): Promise<boolean> {
  const folder = mkdtempSync(join(env.RUNNER_TEMP ?? tmpdir(), 'lineament-'));
  const [markdown, sarif] = [join(folder, 'report.md'), join(folder, 'lineament.sarif')];
  const ending = runCheck(inputs, folder, [`--markdown=${markdown}`, `--sarif=${sarif}`]);
  // Node.js itself exits with 1 when it cannot start the program.
  const result = existsSync(markdown) && existsSync(sarif) ? ending : 'error';
  const isReported = result !== 'error';
  const report = isReported ? readFileSync(markdown, 'utf8') : `${COMPLAINTS.error}\n`;

  appendTo(
    env.GITHUB_OUTPUT,
    `result=${result}\n${isReported ? `sarif-file=${sarif}\nmarkdown-file=${markdown}\n` : ''}`,
  );
  appendTo(env.GITHUB_STEP_SUMMARY, report);
  await comment(inputs, report, !isReported);
  if (result === 'passed') return true;
  const isForgiven = result === 'cannot-tell' && inputs['cannot-tell'] === 'warn';
  annotate(isForgiven ? 'warning' : 'error', COMPLAINTS[result]);
  return isForgiven;
}

try {
  process.exitCode = (await runAction(readInputs(env))) ? 0 : 1;
} catch (thrown) {
  const error = inDiskTerms(thrown);
  if (!(error instanceof LineamentError)) throw error;
  annotate('error', error.message);
  process.exitCode = 1;
  appendTo(env.GITHUB_OUTPUT, 'result=error\n');
}
