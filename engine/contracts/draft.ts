import type { Clause } from '@/engine/catalog/contracts/clause';
import type { Place } from '@/engine/catalog/place';
import type { Asset, Column } from '@/engine/catalog/types';
import type { ProposedChange } from '@/engine/change/proposed-change';

// Scripts read a draft as JSON, so only add optional fields.

/** Whether a contract would have caught the change. `maybe` rests on something that `reason` names. */
export interface CatchPrediction {
  catches: 'yes' | 'maybe' | 'no';
  reason: string;
}

export interface ContractFile {
  name: string;
  text: string;
  /** What to know before using it. */
  notes: string[];
}

export interface ContractDraft {
  subject: Place;
  change: ProposedChange;
  /** What it promises, in a sentence. */
  summary: string;
  clauses: Clause[];
  /** For the contract as Lineament's scans enforce it, which is what the ODCS file states. */
  scan: CatchPrediction;
  odcs: ContractFile;
  /** No file where a name cannot be written safely. */
  dbt: CatchPrediction & { file: ContractFile | null };
}

/** A change, set against the catalog. `column` is null for one that is to be added. */
export interface Case {
  table: Asset;
  column: Column | null;
  name: string;
  change: ProposedChange;
}

export const CATCH_TITLES: Record<CatchPrediction['catches'], string> = {
  yes: 'Catches it',
  maybe: 'May catch it',
  no: 'Misses it',
};
