import * as z from 'zod';
import { isRecord } from '@/engine/base/collections';
import { SEVERITIES } from '@/engine/base/severity';
import type { Job } from './task';

const words = (most: number): z.ZodString => z.string().trim().min(1).max(most);
const name = words(120);
const names = z.array(name).max(12);

/** All that a model can say. No field takes SQL, a verdict or a new finding, and no other field is allowed. */
export const ANSWERS = {
  explain: z.strictObject({
    headline: words(160),
    whatHappened: words(800),
    impact: words(800),
    nextSteps: z.array(words(300)).min(1).max(4),
    names,
  }),
  triage: z.strictObject({ reason: words(600), severity: z.enum(SEVERITIES), names }),
  nominate: z.strictObject({ asset: name, columns: names.min(1), reason: words(600) }),
} satisfies Record<Job, z.ZodType>;

export type Answers = { [Name in Job]: z.output<(typeof ANSWERS)[Name]> };

const NAMING_FIELDS: ReadonlySet<string> = new Set(['names', 'asset', 'columns']);

/** Every text of an answer, whatever its fields: those that must be names, and the rest. */
export function textsOf(answer: unknown): { names: string[]; prose: string[] } {
  const within = (isNaming: boolean): string[] =>
    Object.entries(isRecord(answer) ? answer : {})
      .flatMap(([field, value]) => (NAMING_FIELDS.has(field) === isNaming ? value : []))
      .filter((value) => typeof value === 'string');
  return { names: within(true), prose: within(false) };
}

const THINKING = /^\s*<(think|thinking)>.*?(<\/\1>|$)|^(?!\s*[{`]).*?<\/think>/s;

/** Some models reason aloud before they answer. Where the prompt's template opens the tag, the reply only closes it. */
export function withoutThinking(reply: string): string {
  return reply.replace(THINKING, '').trim();
}

/** Undefined unless the whole answer is JSON. A model that cannot be held to a schema may put it in a code fence. */
export function parseReply(reply: string): unknown {
  const text = withoutThinking(reply);
  const isFenced = text.startsWith('```') && text.endsWith('```');
  try {
    return JSON.parse(isFenced ? text.slice(0, -3).replace(/^```(json)?/i, '') : text);
  } catch {
    return undefined;
  }
}

export function checkSchema(job: Job, value: unknown): string | null {
  const issues = ANSWERS[job].safeParse(value).error?.issues ?? [];
  const extra = issues.find((issue) => issue.code === 'unrecognized_keys');
  if (extra) return `It has a field that the schema lacks: ${extra.keys[0]?.slice(0, 40)}.`;
  const [issue] = issues;
  if (!issue) return null;
  return `It does not fit the schema${issue.path.length > 0 ? ` at ${issue.path.join('.')}` : ''}. ${issue.message}.`;
}
