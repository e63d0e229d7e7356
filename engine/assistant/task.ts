import type { Severity } from '@/engine/base/severity';
import type { WarehouseTable } from '@/engine/risk/warehouse/describe-table';
import type { Entry } from './glossary';

export const JOBS = ['explain', 'triage', 'nominate'] as const;
export type Job = (typeof JOBS)[number];

interface TaskBase {
  /** A finding's id, `shortlist`, or `review-` and a digest of the change. */
  subject: string;
  /** For people. It may quote the catalog, so the model never sees it. */
  title: string;
  /** All that the model is told of the catalog. */
  brief: Record<string, unknown>;
  glossary: Entry[];
  /** In place of the prompt's usual advice on how to answer. */
  guidance?: string;
  /** What our own tools have told it since. */
  lookedUp?: object[];
}

export interface ExplainTask extends TaskBase {
  job: 'explain';
}

export interface TriageTask extends TaskBase {
  job: 'triage';
  /** The detector's. */
  severity: Severity;
}

export interface NominateTask extends TaskBase {
  job: 'nominate';
  shortlist: WarehouseTable[];
  mostColumns: number;
}

/** One question for a model, with what it takes to judge the answer. Plain data, so it can cross threads. */
export type Task = ExplainTask | TriageTask | NominateTask;

export function isFindingSubject(subject: string): boolean {
  return subject !== 'shortlist' && !subject.startsWith('review-');
}
