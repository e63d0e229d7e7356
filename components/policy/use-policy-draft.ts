import { useMemo, useState } from 'react';
import { useCatalog } from '@/components/shared/catalog-context';
import { useSession } from '@/components/shared/use-session';
import { type MergedEdits, mergeEdits } from '@/engine/policy/merge-edits';
import { differences, type Policy } from '@/engine/policy/policy';

interface Edits {
  /** What was saved when they began. */
  base: Policy;
  edited: Policy;
  reason: string;
}

/** The saved policy, with the unsaved edits laid over it. */
export interface PolicyDraft extends MergedEdits {
  hasEdits: boolean;
  reason: string;
  edit(changes: Partial<Policy>): void;
  setReason(reason: string): void;
  /** Lets the edits replace what they clash with. */
  overrule(): void;
  discard(): void;
}

/** The edits last as long as the tab does, so they outlive a look at another page, a reload and a new sign-in. */
export function usePolicyDraft(saved: Policy): PolicyDraft {
  const key = `lineament.policy-edits.${useCatalog().catalogId}.${useSession().person?.id}`;
  const [edits, setState] = useState<Edits | null>(() => JSON.parse(sessionStorage.getItem(key) ?? 'null'));
  // Not in an effect, since a save may end after the page has been left.
  const setEdits = (next: Edits | null): void => {
    setState(next);
    sessionStorage.removeItem(key);
    try {
      if (next) sessionStorage.setItem(key, JSON.stringify(next));
    } catch {
      // A policy that is too large for the tab's storage can still be edited and saved.
    }
  };

  const { base = saved, edited = saved, reason = '' } = edits ?? {};
  const { policy, clashes } = useMemo(() => mergeEdits(base, edited, saved), [base, edited, saved]);
  return {
    ...{ policy, clashes, reason },
    hasEdits: Object.keys(differences(saved, policy)).length > 0,
    // An open clash keeps the old base, so that one more edit does not settle it unseen.
    edit: (changes) =>
      setEdits({ base: clashes.length > 0 ? base : saved, edited: { ...policy, ...changes }, reason }),
    setReason: (text) => setEdits({ base, edited, reason: text }),
    overrule: () => setEdits({ base: saved, edited: policy, reason }),
    discard: () => setEdits(null),
  };
}
