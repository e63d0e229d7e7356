import type { ProposedChange } from '@/engine/change/proposed-change';

// Plans are stored with their builds, and scripts read them as JSON, so only add optional fields.

/** No edit follows from a new meaning, and a new column needs none. */
export type FixableChange = Extract<ProposedChange, { kind: 'rename' | 'retype' | 'drop' }>;

export function isFixable(change: ProposedChange): change is FixableChange {
  return change.kind === 'rename' || change.kind === 'retype' || change.kind === 'drop';
}

export interface FileEdit {
  /** From the project's folder, with forward slashes. */
  path: string;
  /** Null for a new file. */
  before: string | null;
  after: string;
  /** What the edit does, in a sentence. */
  purpose: string;
}

/** Why something was not edited. */
export interface Obstacle {
  kind:
    | 'jinja'
    | 'python'
    | 'package'
    /** The file is not what dbt compiled. */
    | 'stale'
    /** The column is computed from, or picks rows. */
    | 'in-use'
    | 'unproven'
    | 'yaml'
    | 'outside'
    /** The table that exists must be refreshed or altered. */
    | 'migration'
    /** It may not be affected at all. */
    | 'unconfirmed';
  reason: string;
  /** In its file, as it is before the fix. */
  line?: number;
}

/** Work that is left for a person. */
export interface Leftover extends Obstacle {
  name: string;
  /** Null for what the catalog does not hold, such as a test or an ephemeral model. */
  asset: string | null;
  path: string | null;
  owners: string[];
}

/** How dbt is to build a plan. */
export interface BuildRecipe {
  /** The changed table, in dbt's selection syntax. One that a seed fills may also be a source. */
  selectors: string[];
  /** What cannot run on a stand-in, in the same syntax. */
  exclusions: string[];
  /** The nodes that must have run for the build to show anything. */
  mustRun: string[];
  /** dbt keeps the columns of an existing seed or incremental table unless it is told otherwise. */
  needsFullRefresh: boolean;
  /** Set for a source, whose change is made in the warehouse and can only be simulated. */
  standIn: StandIn | null;
  /** A dbt test that reads every retyped value, since building a view evaluates no cast. */
  probe: string | null;
}

export interface StandIn {
  source: string;
  table: string;
  column: string;
  /** What the view selects in place of the column. Null leaves it out. */
  item: string | null;
}

export interface FixPlan {
  /** "Renaming collateral.haircut_pct to haircut_percent". */
  title: string;
  edits: FileEdit[];
  leftovers: Leftover[];
  /** What whoever merges it should know. */
  notes: string[];
  /** Null where the change itself could not be made, so that a build would show nothing. */
  recipe: BuildRecipe | null;
}

/** Whether something is known to stay broken once the edits are made. */
export function leavesBreakage({ leftovers }: Pick<FixPlan, 'leftovers'>): boolean {
  return leftovers.some(({ kind }) => kind !== 'unconfirmed');
}
