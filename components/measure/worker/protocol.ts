import type { Policy } from '@/engine/policy/policy';
import type { ColumnProfile } from '@/engine/risk/columns/profile';
import type { FileFormat, Reading } from '@/engine/risk/files/format';
import type { Hierarchy } from '@/engine/risk/ladders/hierarchy';
import type { Measurement } from '@/engine/risk/measure';
import type { Mitigation, MitigationRequest } from '@/engine/risk/mitigate';
import type { Progress } from '@/engine/risk/progress';
import type { Concern, ReleaseRequest } from '@/engine/risk/release/release';
import type { Selection } from '@/engine/risk/selection';
import type { Thresholds } from '@/engine/risk/verdict';

export interface OpenedFile {
  rows: number;
  profiles: readonly ColumnProfile[];
  notes: readonly string[];
  format: FileFormat;
  /** The position of a person's key that repeats. */
  person?: number;
}

/** What the worker does. Each job has a number, by which it reports progress and can be stopped. */
export interface Jobs {
  /** None, for a file that is no workbook. */
  sheets(job: number, file: File): Promise<string[]>;
  open(job: number, file: File, reading: Reading, policy: Policy['pii']): Promise<OpenedFile>;
  measure(job: number, selection: Selection, thresholds: Thresholds): Promise<Measurement>;
  readHierarchy(job: number, file: File): Promise<Hierarchy>;
  mitigate(job: number, request: MitigationRequest): Promise<Mitigation>;
  concerns(job: number, request: ReleaseRequest): Promise<Concern[]>;
  release(job: number, request: ReleaseRequest, confirmed: readonly number[]): Promise<Blob>;
}

export interface WorkerApi extends Jobs {
  start(wasm: Blob): Promise<void>;
  stop(job: number): void;
}

export interface PageApi {
  report(job: number, progress: Progress): void;
}
