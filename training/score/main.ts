// Scores the model in LINEAMENT_MODEL on held-out scenarios. See docs/training.md.
import { appendFile, mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Command, Option } from 'commander';
import { findingTask } from '@/engine/assistant/briefs';
import { lookUp } from '@/engine/assistant/look-up';
import { noteOn } from '@/engine/assistant/receipt';
import { LineamentError } from '@/engine/base/errors';
import { countBySeverity } from '@/engine/base/severity';
import { consult } from '@/server/assistant/consult';
import { warn } from '@/server/cli/terminal';
import { HELD_OUT_LABELS, JOBS, type Job, readLabels, refuseToOverwrite, TRAINING_LABELS } from '../labels';
import { configuredModel, NO_MODEL, run } from '../run';
import { referenceOf } from './reference';
import { type Score, scoreOf, type Trial } from './score';

interface Options {
  job?: Job;
  labels?: string;
  receipts?: string;
}

const command = new Command('npm run eval --')
  .addOption(new Option('--job <job>', 'score only this job').choices(JOBS))
  .option('--labels <file>', "your own teacher's labels, in place of those that come with the project")
  .option('--receipts <file>', 'keep every receipt here, one a line');

async function evaluate(options: Options): Promise<object> {
  const connection = configuredModel();
  if (!connection) throw new LineamentError('bad-input', NO_MODEL);
  const files = options.labels ? [options.labels] : [TRAINING_LABELS, HELD_OUT_LABELS];
  const { cases, baselines } = referenceOf((await Promise.all(files.map(readLabels))).flat());
  const scores: Partial<Record<Job, Score>> = {};
  if (options.receipts) {
    refuseToOverwrite(files, '--receipts', options.receipts);
    await mkdir(dirname(options.receipts), { recursive: true });
    await writeFile(options.receipts, '');
  }

  for (const job of options.job ? [options.job] : JOBS) {
    const trials: Trial[] = [];
    for (const { id, context, finding, label } of cases) {
      const task = findingTask(context, job, finding);
      const receipt = await consult(task, { connection, lookUp: (request) => lookUp(context, request) });
      if (receipt.outcome === 'failed' && trials.length === 0)
        throw new LineamentError('unreachable', receipt.note);
      trials.push({ task, receipt, label });
      const outcome = receipt.outcome === 'accepted' ? 'accepted' : noteOn(receipt);
      warn(`${job} ${trials.length}/${cases.length}: ${outcome}`);
      if (options.receipts)
        await appendFile(options.receipts, `${JSON.stringify({ scenario: id, label, ...receipt })}\n`);
    }
    scores[job] = scoreOf(trials);
  }
  const severities = countBySeverity(cases.map(({ label }) => ({ severity: label })));
  return { model: connection.model, severities, baselines, ...scores };
}

await run(command, evaluate);
