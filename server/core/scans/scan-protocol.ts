import type { Policy } from '@/engine/policy/policy';
import type { TableMeasurement } from '@/engine/risk/warehouse/measured-drafts';
import type { FormerPolicy } from '@/engine/scan/former-policies';
import type { LocalChange } from '@/engine/writeback/overlay';
import type { Numbered } from '@/engine/writeback/reconcile';
import type { ScanFindings } from '@/server/core/findings/record-findings';
import type { Observations } from '@/server/core/report/observation-entries';
import type { StoredBlob } from '@/server/platform/blob-store';
import type { Finding } from '@/server/platform/db/generated/client';
import type { Connection } from '@/server/sources/datahub/client';
import type { Problem, Progress } from '@/server/sources/source';
import type { ScanSummary } from './scan-summary';
import type { SnapshotPiece } from './snapshot';
import type { Unchecked } from './unchecked-assets';

// What the console and its scan thread say to each other. The thread never touches the database.

export type WholeSource =
  { connection: Connection; withHistory?: boolean } | { fileIds: string[] } | { folder: string };

/** A DataHub that is as the baseline has it, but for these entities. */
export interface ChangedEntities {
  connection: Connection;
  changedUrns: string[];
  malformedBefore: Problem[];
}

export interface ScanOrder {
  catalogId: string;
  source: WholeSource | ChangedEntities;
  baseline: { snapshotId: string } | { folder: string } | null;
  earlier: Pick<
    Finding,
    'id' | 'digest' | 'detector' | 'asset' | 'columns' | 'subjects' | 'traced' | 'memory' | 'firstSeverity'
  >[];
  policy: Policy;
  formerPolicies: FormerPolicy[];
  /** The catalog has no policy of its own and has stored none, so one that its source holds is taken up. */
  adoptsPolicy: boolean;
  changes: LocalChange[];
  writes: Numbered[];
  measurements: TableMeasurement[];
  home: string;
}

export interface ScanProduct extends ScanFindings, Reconciliation {
  summary: ScanSummary;
  /** A sentence, if the source has lost most of its datasets since the baseline. */
  loss: string | null;
  unchecked: Unchecked;
  observations: Observations;
  snapshot: { id: string; pieces: SnapshotPiece[] };
  adoptedPolicy: Policy | null;
}

/** What the console does for its thread. */
export interface ScanHost {
  report(progress: Progress): void;
  readBlob(id: string): Promise<StoredBlob>;
  /** Takes a list of ScannedFinding as JSON, which the console then need not serialise. */
  stage(findings: string): Promise<void>;
}

export interface ScanThreadCalls {
  scan(order: ScanOrder): Promise<ScanProduct>;
  /** In bytes. */
  heap(): { used: number; limit: number };
  collectGarbage(): void;
}

/** What a scan has learnt about earlier writes. */
export interface Reconciliation {
  /** Writes of ours that the catalog no longer shows. If their fact returns, that is somebody else's work. */
  lostWriteIds: number[];
  /** Local changes that the source itself now holds, as after an ingest. From then on the source decides. */
  absorbedChangeIds: number[];
}
