import type { Severity } from '@/engine/base/severity';
import type { AspectName } from '@/engine/catalog/aspects/schemas';
import type { Asset, Catalog, Column, Vertex } from '@/engine/catalog/types';
import type { ExceptionScope, Exceptions } from '@/engine/policy/exceptions';
import type { Policy } from '@/engine/policy/policy';
import type { RuleStatus } from '@/engine/policy/rule-state';
import type { Carry } from './carry';
import type { ExplainedChange } from './explained';
import type { Finding } from './finding';
import type { FixMaker } from './fix';

export interface DetectorContext {
  catalog: Catalog;
  policy: Policy;
  /** An earlier state of the same catalog. */
  baseline: Catalog | null;
  /** This detector's unresolved findings. They remember what a moving baseline has forgotten. */
  earlier: readonly Pick<Finding, 'asset' | 'columns' | 'memory'>[];
  /** Another detector's, for those that watch the same changes. */
  earlierOf: (detector: string) => DetectorContext['earlier'];
  /** The time to judge by, in milliseconds since 1970. Null where the source does not say when it was taken. */
  now: number | null;
  /** The time by which expiries are judged. */
  today: number;
  /** Those for a column or a pair are the detector's to honour. `canJudge` is false for a suppressed asset. */
  exceptions: Exceptions;
  /** Whether an asset is live, and every aspect that the detector relies on could be read. */
  canJudge: (asset: Asset) => boolean;
  /** Whether a detector earlier in the list has reported this, so that one root cause gives one finding. */
  isExplained: (change: ExplainedChange) => boolean;
  /** Spares a rescan costly work. Whatever a detector does outside it is done in every scan. */
  carry: Carry;
  /** True only where a rescan knows that the asset and all its upstream are just as in the baseline. */
  isAsInBaseline: (asset: Asset) => boolean;
}

export interface Draft {
  /** What the id is made from. An asset in it stands for each of its URNs. Never the path. */
  cause: readonly (string | Asset)[];
  severity: Severity;
  /** Among findings of one severity, a higher one ranks first, and none last. */
  precedence?: 1 | 2 | 3;
  /** A few words for a list. */
  title: string;
  /** The whole finding in a plain sentence or two. */
  summary: string;
  remedy: string;
  asset: Asset;
  columns: string[];
  /** For a finding about many assets, their names: one more makes it worse, as a column does. */
  extent?: string[];
  affected: Vertex[];
  /** Where its reach is counted from, if the upper part of its proof is not at fault. */
  reachStarts?: Vertex[];
  proof: Vertex[][];
  evidence: { at: Vertex; text: string }[];
  /** For a risk that counting can prove: the columns of `asset` that meet, and the one that says whose row it is. */
  measurable?: { columns: Column[]; person: Column | null; sensitive?: Column };
  /** The changes that it reports, which later detectors leave alone. */
  explains?: readonly ExplainedChange[];
  /** For two derivations that should agree and do not. */
  comparisons?: Finding['comparisons'];
  memory?: Finding['memory'];
  /** Lazy, since only the console makes proposals. */
  fix?: FixMaker;
}

/** Something that a detector could not check. One with no assets is not reported, unless it is about the policy. */
export interface Gap {
  reason: string;
  assets: readonly Asset[];
  /** The detector did not run over these assets, so their earlier findings cannot resolve. */
  skipped: boolean;
  isOfPolicy?: boolean;
}

export interface Detector extends ExceptionScope {
  title: string;
  description: string;
  /** An asset is skipped when one of these aspects was malformed in the source. */
  reliesOn: readonly AspectName[];
  /** It judges a forced column itself. Otherwise the exception becomes a finding as it stands. */
  takesForcedColumns?: boolean;
  /** Where this is false it has nothing to judge, so unread SQL and the like are no gap of its own. */
  appliesTo?(catalog: Catalog, policy: Policy): boolean;
  run(context: DetectorContext): { drafts: Draft[]; gaps: Gap[]; rules?: RuleStatus[] };
}
