import pLimit from 'p-limit';
import { parseReply } from '@/engine/assistant/answers';
import { lookUp } from '@/engine/assistant/look-up';
import { LineamentError } from '@/engine/base/errors';
import { consult } from '@/server/assistant/consult';
import { warn } from '@/server/cli/terminal';
import type { ModelConnection } from '@/server/platform/assistant-environment';
import type { Label } from '../labels';
import { scenarioOf } from '../scenarios/scenarios';
import { blindTask } from './rubric';

export type Question = Pick<Label, 'scenario' | 'job'>;

/** So that a wrong key or a spent quota does not cost a time-out for every question. */
const MOST_FAILURES_IN_A_ROW = 3;

interface Lesson {
  connection: ModelConnection;
  parallel: number;
  save(label: Label): Promise<void>;
}

/** Saves each answer as it comes. It throws if any question is left, after asking all that it can. */
export async function askTeacher(questions: readonly Question[], lesson: Lesson): Promise<void> {
  const { connection, parallel, save } = lesson;
  let answered = 0;
  let failuresInARow = 0;
  let failure = '';

  async function ask({ scenario: id, job }: Question): Promise<void> {
    if (failuresInARow >= MOST_FAILURES_IN_A_ROW) return;
    const scenario = scenarioOf(id);
    const receipt = await consult(blindTask(scenario, job), {
      connection,
      lookUp: (request) => lookUp(scenario.context, request),
    });
    if (receipt.outcome === 'failed') {
      failuresInARow++;
      failure = receipt.note;
      return;
    }
    failuresInARow = 0;
    const reply = receipt.reply ?? '';
    await save({ scenario: id, job, teacher: connection.model, answer: parseReply(reply) ?? reply });
    warn(`${++answered}/${questions.length} ${job} ${id}`);
  }

  const limit = pLimit(parallel);
  await Promise.all(questions.map((question) => limit(ask, question)));
  if (answered === questions.length) return;
  warn(failure);
  throw new LineamentError(
    'unreachable',
    `${answered} of ${questions.length} answers are saved. Once that is mended, run the command again to go on.`,
  );
}
