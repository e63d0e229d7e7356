import type { AssetSummary } from '@/engine/catalog/asset-summary';
import type { Place } from '@/engine/catalog/place';
import type { Affected, ChangeReview, Coverage, Location, Verdict } from '@/engine/change/review';
import type { Finding, NotChecked } from '@/engine/findings/finding';
import type { RuleState, RuleStatus } from '@/engine/policy/rule-state';
import type { Exposure } from './exposed';
import type { Fault } from './faults/fault';
import type { Difference } from './find-changes';

// The JSON of `lineament check`. Fields may be added, never renamed or removed.

export type Located<Item> = Item & { location?: Location };

export interface CheckedChange extends Place {
  kind: Difference['kind'] | Fault['kind'];
  /** The name, type, expression or conditions that went, and those that came. */
  before?: string;
  after?: string;
  title: string;
  summary: string;
  /**
   * `listed` is changed logic outside `--strict`, `accepted` a break that the policy intends, and `follows`
   * a change that is only the downstream result of another. None of the three counts towards the verdict.
   */
  status: Verdict | 'listed' | 'accepted' | 'follows';
  acceptedBecause?: string;
  /** It harms no reader, and is `breaking` because it lets data into a place that a rule forbids. */
  breaksRule?: true;
  /** It harms no reader, and is `cannot-tell` because it may do that. */
  mayBreakRule?: true;
  affected: Affected[];
  /** Readers that the pull request has already adapted. */
  fixed: Place[];
  location?: Location;
}

/** A rule as it stands in the head. */
export interface CheckedRule extends RuleStatus {
  before: RuleState;
  /** The pull request adds a place where it may be broken, or a blind spot on the way to one. */
  hasNewDoubt: boolean;
}

export interface CheckReport {
  /** The worse of `verdicts`. */
  verdict: Verdict;
  /** What the pull request does to whatever reads the changed tables, and to the policy's rules. */
  verdicts: { readers: Verdict; rules: Verdict };
  summary: string;
  /** By the changes that count, each place once. */
  affected: Affected[];
  coverage: Coverage;
  changes: CheckedChange[];
  /** Only those that the pull request introduces or makes worse. */
  findings: Located<Finding>[];
  /** Personal data that the head carries into an asset that did not hold it. It is no part of the verdict. */
  exposed: Exposure[];
  rules: CheckedRule[];
  notChecked: NotChecked[];
  whomToTell: ChangeReview['whomToTell'];
  assets: AssetSummary[];
}
