import type { AssetSummary } from '@/engine/catalog/asset-summary';
import type { Site } from '@/engine/catalog/dbt/site';
import type { Place } from '@/engine/catalog/place';
import type { ProposedChange } from './proposed-change';

// Reviews are stored, and scripts read them as JSON, so only add optional fields.

export type Verdict = 'safe' | 'breaking' | 'cannot-tell';
/** The worst first. */
export const EFFECTS = ['hard-break', 'silent-break', 'unconfirmed'] as const;
export type Effect = (typeof EFFECTS)[number];

/** `file` is relative to where the command ran, or in the console to the dbt project. */
export interface Location {
  file: string;
  line?: number;
}

export interface Affected extends Place {
  effect: Effect;
  /** It feels the change first: nothing that breaks lies between them. */
  direct: boolean;
  /** From the changed column to here. */
  path: Place[];
  /** A sentence on why it is affected. */
  reason: string;
  /** That of the last hop, where it is known. */
  expression: string | null;
  owners: string[];
  /** It only copies the changed column, and hands the change on. */
  isCopy?: boolean;
  /** It is unconfirmed behind a blind spot that the policy accepts, and so does not count. */
  isAccepted?: boolean;
  /** The test, hook, setting or other part of a dbt project that is affected, where it is not the asset's own query. */
  site?: Pick<Site, 'id' | 'kind' | 'node' | 'title' | 'yamlPath'>;
  /** What to edit, for a site and for a dbt model that feels the change first. */
  location?: Location;
}

/** Somewhere that a consumer could be without our seeing it. */
export interface CoverageGap {
  kind:
    | 'no-inventory'
    | 'dark-platform'
    | 'missing-assets'
    | 'opaque-step'
    | 'malformed-record'
    | 'missing-sql';
  platform?: string;
  asset?: string;
  reason: string;
  /** The metadata that would close it, as an instruction. */
  remedy: string;
}

/** One factor of the score. With nothing to count its share is 1, but with no inventory it is 0. */
export interface CoverageTerm {
  name: 'assets' | 'consumers' | 'edges';
  label: string;
  counted: number;
  of: number;
  share: number;
}

export interface Coverage {
  /** The product of the terms' shares. It never blocks a change: only blind spots do. */
  score: number;
  terms: CoverageTerm[];
  /** Each of these blocks: the verdict cannot be safe, and no code is written. */
  blindSpots: CoverageGap[];
  /** Why consumers are unconfirmed, and how to settle that. These do not stop a fix. */
  doubts?: CoverageGap[];
  /** Those that the policy accepts, which do not block. */
  accepted: (CoverageGap & { acceptedBecause: string; until: string })[];
}

export interface ChangeReview {
  subject: Place;
  change: ProposedChange;
  verdict: Verdict;
  /** Every old value and every old query survives it, so it passes whatever the coverage. */
  isSafeAnywhere: boolean;
  /** The answer in a sentence or two. */
  summary: string;
  affected: Affected[];
  coverage: Coverage;
  /** The owners of what is affected, each with the URNs of their assets. Null gathers what nobody owns. */
  whomToTell: { owner: string | null; assets: string[] }[];
  assets: AssetSummary[];
}

/** "models/orders.sql:12". */
export function describeLocation({ file, line }: Location): string {
  return line === undefined ? file : `${file}:${line}`;
}
