import type { LabelChoice } from '@/engine/findings/fix';
import type { Change, Fact } from '@/engine/writeback/change';
import { isTag } from '@/engine/writeback/kinds/label';
import type { Target } from './proposal';

/** One line of a proposal, which the analyst can tick or untick. */
export interface Step {
  /** Its entity and path are the target's own, until a preview has seen where the write can go. */
  change: Change;
  /** More changes to the same spot, which go with it. */
  alongside?: Change[];
  /** Where an incident goes if its own has been resolved. */
  nextEntity?: string;
  /** Where an incident goes if the catalog takes none on its target. */
  fallback?: Target;
  target: Target | null;
  role: 'fix' | 'record';
  isTicked: boolean;
  /** The tag or property that must exist first. */
  needs: Fact | null;
  /** The same for the changes alongside. */
  alsoNeeds?: Fact[];
  /** The place key of its label group's root, or the URN of its owner or label. */
  group: string | null;
}

export function labelStep(
  target: Target,
  { urn, name }: LabelChoice,
  want: boolean,
  definition: string,
): Pick<Step, 'change' | 'target' | 'needs'> {
  const { asset: entity, aliases, path, title } = target;
  return {
    target,
    change: { fact: { kind: 'label', entity, path, aliases, label: urn, name }, want, subject: title },
    needs: want && isTag(urn) ? { kind: 'tag-definition', entity: urn, name, text: definition } : null,
  };
}
