// Scores the model in LINEAMENT_MODEL on seeded findings. See docs/assistant.md.
import { appendFile, writeFile } from 'node:fs/promises';
import { Command, Option } from 'commander';
import { findingTask } from '@/engine/assistant/briefs';
import { lookUp } from '@/engine/assistant/look-up';
import { noteOn } from '@/engine/assistant/receipt';
import { LineamentError } from '@/engine/base/errors';
import { countBySeverity } from '@/engine/base/severity';
import { consult } from '@/server/assistant/consult';
import { warn } from '@/server/cli/terminal';
import { assistantIn } from '@/server/platform/assistant-environment';
import { type Score, scoreOf, type Trial } from './score';
import { seededFindings } from './seeded-findings';

const JOBS = ['triage', 'explain'] as const;
type Job = (typeof JOBS)[number];

const options = new Command('npm run eval --')
  .addOption(new Option('--job <job>', 'score only this job').choices(JOBS))
  .option('--receipts <file>', 'keep every receipt here, one a line')
  .parse()
  .opts<{ job?: Job; receipts?: string }>();

async function evaluate(): Promise<object> {
  const { model } = assistantIn(process.env);
  if (!model) throw new LineamentError('bad-input', 'Set LINEAMENT_MODEL and LINEAMENT_MODEL_URL first.');
  // With no tools, each answer is one request that is held to the schema.
  const connection = { ...model, usesTools: false };
  const seeded = seededFindings();
  const scores: Partial<Record<Job, Score>> = {};
  if (options.receipts) await writeFile(options.receipts, '');

  for (const job of options.job ? [options.job] : JOBS) {
    const trials: Trial[] = [];
    for (const { context, finding } of seeded) {
      const task = findingTask(context, job, finding);
      const receipt = await consult(task, { connection, lookUp: (request) => lookUp(context, request) });
      if (receipt.outcome === 'failed' && trials.length === 0)
        throw new LineamentError('unreachable', receipt.note);
      trials.push({ task, receipt });
      warn(
        `${job} ${trials.length}/${seeded.length}: ${receipt.outcome === 'accepted' ? 'accepted' : noteOn(receipt)}`,
      );
      if (options.receipts) await appendFile(options.receipts, `${JSON.stringify(receipt)}\n`);
    }
    scores[job] = scoreOf(trials);
  }
  return { model: model.model, severities: countBySeverity(seeded.map(({ finding }) => finding)), ...scores };
}

try {
  console.log(JSON.stringify(await evaluate(), null, 2));
} catch (error) {
  if (!(error instanceof LineamentError)) throw error;
  warn(`No figures: ${error.message}`);
  process.exitCode = 2;
}
