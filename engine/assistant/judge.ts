import { weightOf } from '@/engine/base/severity';
import { type Answers, checkSchema, parseReply, withoutThinking } from './answers';
import { checkBabble } from './gibberish';
import { withRealNames } from './glossary';
import { checkIdentifiers } from './identifiers';
import { nominationOf, vetoNomination } from './nomination';
import type { Result, Ruling } from './receipt';
import type { Task } from './task';

/** Says why an answer is refused, or null. */
type Check = (task: Task, answer: unknown) => string | null;

export const CHECK_ORDER = ['schema', 'identifiers', 'policy'] as const;
export type Checks = Record<(typeof CHECK_ORDER)[number], Check>;

export const CHECKS: Checks = {
  schema: ({ job }, answer) => checkSchema(job, answer),
  identifiers: checkIdentifiers,
  policy: (task, answer) => checkLimits(task, answer) ?? checkBabble(task, answer),
};

/** Nothing of a reply is used unless every check lets it through. */
export function judge(task: Task, reply: string, checks: Checks = CHECKS): Ruling {
  const answer = parseReply(reply);
  if (answer === undefined) return { outcome: 'vetoed', guard: 'json', note: whyNoJson(reply) };
  for (const guard of CHECK_ORDER) {
    const note = checks[guard](task, answer);
    if (note !== null) return { outcome: 'vetoed', guard, note };
  }
  return { outcome: 'accepted', result: resultOf(task, answer) };
}

function whyNoJson(reply: string): string {
  if (withoutThinking(reply)) return 'It is not JSON.';
  return reply.trim() ? 'The model stopped before it got from its reasoning to an answer.' : 'It is empty.';
}

function checkLimits(task: Task, answer: unknown): string | null {
  if (task.job === 'nominate') return vetoNomination(task, answer as Answers['nominate']);
  if (task.job === 'explain') return null;
  const { severity } = answer as Answers['triage'];
  return Math.abs(weightOf(severity) - weightOf(task.severity)) > 1
    ? `It moves the severity from ${task.severity} to ${severity}, which is more than one step.`
    : null;
}

function resultOf(task: Task, answer: unknown): Result {
  const readable = (text: string): string => withRealNames(text.trim(), task.glossary);
  switch (task.job) {
    case 'explain': {
      const { headline, whatHappened, impact, nextSteps } = answer as Answers['explain'];
      return {
        job: task.job,
        headline: readable(headline),
        whatHappened: readable(whatHappened),
        impact: readable(impact),
        nextSteps: nextSteps.map(readable),
      };
    }
    case 'triage': {
      const { severity, reason } = answer as Answers['triage'];
      return { job: task.job, from: task.severity, to: severity, reason: readable(reason) };
    }
    case 'nominate': {
      const nominated = answer as Answers['nominate'];
      return { job: task.job, ...nominationOf(task, nominated), reason: readable(nominated.reason) };
    }
  }
}
