// Has the model in LINEAMENT_MODEL label scenarios, and writes the pairs to tune on. See docs/training.md.
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Command } from 'commander';
import { LineamentError } from '@/engine/base/errors';
import { count } from '@/engine/base/prose';
import { wholeFrom } from '@/server/cli/options';
import { warn } from '@/server/cli/terminal';
import { JOBS, keyOf, openLabels, readLabels, refuseToOverwrite, TRAINING_LABELS } from '../labels';
import { configuredModel, NO_MODEL, run } from '../run';
import { heldOutIds, trainingIds } from '../scenarios/scenarios';
import { askTeacher, type Question } from './ask-teacher';
import { pairsOf } from './pairs';

interface Options {
  scenarios: number;
  heldOut: number;
  parallel: number;
  labels: string;
  out: string;
  included?: boolean;
}

const command = new Command('npm run teach --')
  .option('--scenarios <count>', 'how many to train on; each is two questions', wholeFrom(0), 500)
  .option('--held-out <count>', 'how many more to label for scoring; each is one question', wholeFrom(0), 40)
  .option('--parallel <count>', 'how many questions to ask at once', wholeFrom(1), 1)
  .option('--labels <file>', "where the teacher's answers are kept", 'training/out/labels.jsonl')
  .option('--out <file>', 'where to write the pairs', 'training/out/pairs.jsonl')
  .option('--included', 'ask no teacher, and use the labels that come with the project');

async function teach(options: Options): Promise<object> {
  const file = options.included ? TRAINING_LABELS : options.labels;
  refuseToOverwrite([file], '--out', options.out);
  if (!options.included) await label(options);

  const { pairs, refusals } = pairsOf(await readLabels(file));
  for (const { label, note } of refusals) warn(`Left out ${keyOf(label)}. ${note}`);
  if (pairs.length === 0)
    throw new LineamentError(
      'bad-input',
      refusals.length > 0
        ? 'No answer passed the guards. Try a more capable teacher.'
        : `${file} holds no answer to train on.`,
    );
  await mkdir(dirname(options.out), { recursive: true });
  await writeFile(options.out, pairs.map((pair) => `${JSON.stringify(pair)}\n`).join(''));
  return { pairs: pairs.length, leftOut: refusals.length, out: options.out };
}

async function label({ scenarios, heldOut, parallel, labels }: Options): Promise<void> {
  const connection = configuredModel();
  const saved = existsSync(labels) ? await readLabels(labels) : [];
  const known = new Set(saved.map(keyOf));
  // The same teacher would only give the same answer again.
  const ofOthers = connection ? saved.filter(({ teacher }) => teacher !== connection.model) : [];
  for (const { label } of pairsOf(ofOthers).refusals) known.delete(keyOf(label));
  const wanted: Question[] = [
    ...trainingIds(scenarios).flatMap((scenario) => JOBS.map((job) => ({ scenario, job }))),
    ...heldOutIds(heldOut).map((scenario) => ({ scenario, job: 'triage' as const })),
  ];
  const questions = wanted.filter((question) => !known.has(keyOf(question)));
  if (questions.length === 0) return;

  if (!connection) throw new LineamentError('bad-input', `${NO_MODEL} With no teacher, pass --included.`);
  const done = wanted.length - questions.length;
  warn(`Asking ${connection.model} ${count(questions.length, 'question')}. Answered before: ${done}.`);
  await askTeacher(questions, { connection, parallel, save: await openLabels(labels) });
}

await run(command, teach);
