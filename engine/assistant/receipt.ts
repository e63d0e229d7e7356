import { formatNumber } from '@/engine/base/prose';
import type { Severity } from '@/engine/base/severity';
import type { Verdict } from '@/engine/risk/verdict';
import type { Answers } from './answers';
import type { Nomination } from './nomination';
import type { Job } from './task';

// Receipts are stored, and scripts read them as JSON, so only add optional fields.

export type Explanation = { job: 'explain' } & Omit<Answers['explain'], 'names'>;

export interface Triage {
  job: 'triage';
  /** The detector's, which is the only one that a gate reads. */
  from: Severity;
  to: Severity;
  reason: string;
}

export interface Nominated extends Nomination {
  job: 'nominate';
  reason: string;
  /** Computed from the warehouse's counts, once they have been taken. */
  measured?: { verdict: Verdict; summary: string };
}

export type Result = Explanation | Triage | Nominated;

export const OUTCOMES = ['accepted', 'vetoed', 'failed'] as const;

export type Ruling =
  | { outcome: 'accepted'; result: Result }
  | { outcome: 'vetoed'; guard: 'json' | 'schema' | 'identifiers' | 'policy'; note: string }
  /** No answer came. */
  | { outcome: 'failed'; note: string };

export interface Lookup {
  tool: string;
  input: string;
  /** `refused` is a call to a tool that was not offered, or with arguments that it does not take. */
  outcome: 'answered' | 'failed' | 'refused';
}

export type Receipt = Ruling & {
  /** Equal for the same input to the same model. */
  key: string;
  job: Job;
  subject: string;
  title: string;
  model: string;
  /** The brief that it was sent, and what it sent back. */
  input: string;
  reply: string | null;
  lookups: Lookup[];
  /** Why some or all of the tools were not to be had. */
  toolsNote?: string;
  /** Null where the server does not count them. */
  tokens: { input: number; output: number } | null;
  milliseconds: number;
  /** An earlier answer to the same input, which cost nothing this time. */
  isCached?: true;
};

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
