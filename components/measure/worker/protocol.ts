import type { ColumnProfile } from '@/engine/measure/columns/profile';
import type { Hierarchy } from '@/engine/measure/ladders/hierarchy';
import type { Measurement } from '@/engine/measure/measure';
import type { Mitigation, MitigationRequest } from '@/engine/measure/mitigate';
import type { Progress } from '@/engine/measure/progress';
import type { Release } from '@/engine/measure/release';
import type { Selection } from '@/engine/measure/selection';
import type { Thresholds } from '@/engine/measure/verdict';
import type { Policy } from '@/engine/policy/policy';

export interface OpenedFile {
  rows: number;
  profiles: readonly ColumnProfile[];
  notes: readonly string[];
}

/** What the worker does. Each job has a number, by which it reports progress and can be stopped. */
export interface Jobs {
  open(job: number, file: File, policy: Policy['pii']): Promise<OpenedFile>;
  measure(job: number, selection: Selection, thresholds: Thresholds): Promise<Measurement>;
  readHierarchy(job: number, file: File): Promise<Hierarchy>;
  mitigate(job: number, request: MitigationRequest): Promise<Mitigation>;
  release(job: number, release: Release): Promise<Blob>;
}

export interface WorkerApi extends Jobs {
  start(wasm: Blob): Promise<void>;
  stop(job: number): void;
}

export interface PageApi {
  report(job: number, progress: Progress): void;
}
