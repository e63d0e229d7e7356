import { existsSync } from 'node:fs';
import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { parseReply } from '@/engine/assistant/answers';
import { LineamentError } from '@/engine/base/errors';
import { readText } from '@/server/cli/read-text';

export const JOBS = ['triage', 'explain'] as const;
export type Job = (typeof JOBS)[number];

/** The model-labelled sets that come with the project. */
export const TRAINING_LABELS = join(import.meta.dirname, 'labels', 'training.jsonl');
export const HELD_OUT_LABELS = join(import.meta.dirname, 'labels', 'held-out.jsonl');

const labelSchema = z.object({
  scenario: z.string(),
  job: z.enum(JOBS),
  teacher: z.string(),
  /** As it was given, even if the guards refuse it, so that it is not paid for twice. */
  answer: z.unknown(),
});

/** A teacher's answer to one question. It holds no prompt, so it outlives a change to the prompts. */
export type Label = z.output<typeof labelSchema>;

export const keyOf = ({ scenario, job }: Pick<Label, 'scenario' | 'job'>): string => `${scenario} ${job}`;

/** Of two answers to one question, the later counts. */
export async function readLabels(file: string): Promise<Label[]> {
  const lines = (await readText(file)).split('\n');
  const labels = lines.flatMap((line, at) => {
    if (!line.trim()) return [];
    const { data } = labelSchema.safeParse(parseReply(line));
    if (data) return data;
    throw new LineamentError('bad-input', `Line ${at + 1} of ${file} is not a label. Mend it, or remove it.`);
  });
  return [...new Map(labels.map((label) => [keyOf(label), label])).values()];
}

/** A teacher's answers were paid for, so no output may take their place. */
export function refuseToOverwrite(labelFiles: readonly string[], flag: string, output: string): void {
  if (labelFiles.some((file) => resolve(file) === resolve(output)))
    throw new LineamentError('bad-input', `${flag} names a file of labels, which would be overwritten.`);
}

/** Returns what adds a label to the file. */
export async function openLabels(file: string): Promise<(label: Label) => Promise<void>> {
  await mkdir(dirname(file), { recursive: true });
  // An editor may have saved it with no last line break.
  const isOpenEnded = existsSync(file) && /[^\n]$/.test(await readFile(file, 'utf8'));
  await appendFile(file, isOpenEnded ? '\n' : '');
  return (label) => appendFile(file, `${JSON.stringify(label)}\n`);
}
