import * as z from 'zod';
import { formatNumber } from '@/engine/base/prose';
import { SEVERITIES } from '@/engine/base/severity';
import { questionSchema } from '@/engine/risk/schemas';
import { VERDICTS } from '@/engine/risk/verdict';
import { JOBS } from './task';

// Scripts read receipts as JSON, so only add fields.

const explanationSchema = z.object({
  job: z.literal('explain'),
  headline: z.string(),
  whatHappened: z.string(),
  impact: z.string(),
  nextSteps: z.array(z.string()),
});

export const triageSchema = z.object({
  job: z.literal('triage'),
  /** The detector's, which is the only one that a gate reads. */
  from: z.enum(SEVERITIES),
  to: z.enum(SEVERITIES),
  reason: z.string(),
});

const nominatedSchema = z.object({
  job: z.literal('nominate'),
  asset: z.string(),
  title: z.string(),
  question: questionSchema,
  /** Built here from the names, and guarded again before it runs. */
  query: z.string(),
  reason: z.string(),
  /** Computed from the warehouse's counts, once they have been taken. */
  measured: z.object({ verdict: z.enum(VERDICTS), summary: z.string() }).optional(),
});

const resultSchema = z.discriminatedUnion('job', [explanationSchema, triageSchema, nominatedSchema]);

export const OUTCOMES = ['accepted', 'vetoed', 'failed'] as const;
const GUARDS = ['json', 'schema', 'identifiers', 'policy'] as const;

const rulingSchema = z.discriminatedUnion('outcome', [
  z.object({ outcome: z.literal('accepted'), result: resultSchema }),
  z.object({ outcome: z.literal('vetoed'), guard: z.enum(GUARDS), note: z.string() }),
  /** No answer came. */
  z.object({ outcome: z.literal('failed'), note: z.string() }),
]);

const exchangeSchema = z.object({
  /** Equal for the same input to the same model. */
  key: z.string(),
  job: z.enum(JOBS),
  subject: z.string(),
  title: z.string(),
  model: z.string(),
  /** The brief that it was sent, and what it sent back. */
  input: z.string(),
  reply: z.string().nullable(),
  /** `refused` is a call to a tool that was not offered, or with arguments that it does not take. */
  lookups: z.array(
    z.object({ tool: z.string(), input: z.string(), outcome: z.enum(['answered', 'failed', 'refused']) }),
  ),
  /** Why some or all of the tools were not to be had. */
  toolsNote: z.string().optional(),
  /** Null where the server does not count them. */
  tokens: z.object({ input: z.number(), output: z.number() }).nullable(),
  milliseconds: z.number(),
  /** An earlier answer to the same input, which cost nothing this time. */
  isCached: z.literal(true).optional(),
});

export const receiptSchema = rulingSchema.and(exchangeSchema);

export type Explanation = z.output<typeof explanationSchema>;
export type Triage = z.output<typeof triageSchema>;
export type Nominated = z.output<typeof nominatedSchema>;
export type Result = z.output<typeof resultSchema>;
export type Ruling = z.output<typeof rulingSchema>;
export type Receipt = z.output<typeof receiptSchema>;
export type Lookup = Receipt['lookups'][number];

export function fromCache(receipt: Receipt): Receipt {
  return { ...receipt, isCached: true, tokens: { input: 0, output: 0 }, milliseconds: 0 };
}

/** Why there is nothing from the model to show. */
export function noteOn(ruling: Exclude<Ruling, { outcome: 'accepted' }>): string {
  if (ruling.outcome === 'failed') return ruling.note;
  const verb = ruling.guard === 'policy' ? 'vetoed by the policy' : 'rejected';
  return `The model's answer was ${verb}. ${ruling.note}`;
}

export function describeCost({ tokens, milliseconds, isCached }: Receipt): string {
  if (isCached) return 'from the cache';
  const time = `${(milliseconds / 1000).toFixed(1)} s`;
  return tokens
    ? `${formatNumber(tokens.input)} tokens in, ${formatNumber(tokens.output)} out, ${time}`
    : time;
}

export function describeTriage({ from, to }: Pick<Triage, 'from' | 'to'>): string {
  return from === to ? `Agrees with the detector: ${from}` : `Moves it from ${from} to ${to}`;
}
