import { ANSWERS, parseReply } from '@/engine/assistant/answers';
import { inventedIn } from '@/engine/assistant/identifiers';
import type { Receipt } from '@/engine/assistant/receipt';
import type { Task } from '@/engine/assistant/task';
import type { Severity } from '@/engine/base/severity';
import { type Agreement, agreementOf } from './reference';

export interface Trial {
  task: Task;
  receipt: Receipt;
  label: Severity;
}

/** Counts of trials. An answer that fails one of the first three passes none after it. */
export interface Score extends Partial<Agreement> {
  asked: number;
  answered: number;
  validJson: number;
  fitsSchema: number;
  /** Of those that fit the schema. */
  withInventedIdentifiers: number;
  /** The prompt has the detector's severity, so a model can do well by copying it. */
  sameAsDetector?: number;
  /** What a user would have been shown. */
  accepted: number;
  inputTokens: number;
  outputTokens: number;
}

/** Scores the model's raw replies, so that a veto does not hide what it said. The trials are of one job. */
export function scoreOf(trials: readonly Trial[]): Score {
  const answered = trials.filter(({ receipt }) => receipt.reply !== null);
  const parsed = answered
    .map((trial) => ({ ...trial, answer: parseReply(trial.receipt.reply ?? '') }))
    .filter(({ answer }) => answer !== undefined);
  const fitting = parsed.filter(({ task, answer }) => ANSWERS[task.job].safeParse(answer).success);
  const rated = fitting.flatMap(({ task, answer, label }) =>
    task.job === 'triage'
      ? { label, detected: task.severity, given: ANSWERS.triage.parse(answer).severity }
      : [],
  );
  const tokens = (side: 'input' | 'output'): number =>
    trials.reduce((sum, { receipt }) => sum + (receipt.tokens?.[side] ?? 0), 0);
  return {
    asked: trials.length,
    answered: answered.length,
    validJson: parsed.length,
    fitsSchema: fitting.length,
    withInventedIdentifiers: fitting.filter(({ task, answer }) => inventedIn(task, answer).length > 0).length,
    ...(trials[0]?.task.job === 'triage' && {
      ...agreementOf(rated.map(({ label, given }) => [label, given])),
      sameAsDetector: rated.filter(({ detected, given }) => detected === given).length,
    }),
    accepted: trials.filter(({ receipt }) => receipt.outcome === 'accepted').length,
    inputTokens: tokens('input'),
    outputTokens: tokens('output'),
  };
}
