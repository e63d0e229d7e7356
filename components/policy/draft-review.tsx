import type { ReactNode } from 'react';
import { Button } from '@/components/shared/ui/button';
import { Field } from '@/components/shared/ui/field';
import { ErrorNotice, Notice } from '@/components/shared/ui/notice';
import { ScrollBox } from '@/components/shared/ui/scroll-box';
import { listOf } from '@/engine/base/prose';
import { faultsOf, fieldTitle } from '@/engine/policy/policy-form';
import { EffectPanel } from './effect-panel';
import type { PolicyDraft } from './use-policy-draft';

interface DraftReviewProps {
  draft: PolicyDraft;
  isSaving: boolean;
  /** Why the last save failed. */
  error: unknown;
  onSave(): void;
}

/** What the unsaved edits would do, and the buttons that save or discard them. */
export function DraftReview({ draft, isSaving, error, onSave }: DraftReviewProps): ReactNode {
  if (!draft.hasEdits)
    return (
      <div className="space-y-1.5 p-5">
        <h2 className="font-semibold text-[15px]">No edits</h2>
        <p className="text-muted">
          Change anything, and the findings that it would add or remove appear here before you save.
        </p>
      </div>
    );
  const faults = faultsOf(draft.policy);
  // While saving, the newer version is this draft's own.
  const clashes = isSaving ? [] : draft.clashes.map((path) => `“${fieldTitle(path)}”`);
  return (
    <>
      <h2 className="sr-only">What your edits do</h2>
      <ScrollBox className="min-h-0 flex-1 space-y-2 p-5">
        {clashes.length > 0 && (
          <Notice tone="medium">
            <p>
              A newer version of the policy also changes {listOf(clashes)}. Discard your edits to see it, or
              keep yours in its place.
            </p>
            <Button className="mt-2" onClick={draft.overrule}>
              Keep my edits
            </Button>
          </Notice>
        )}
        {faults.map((fault) => (
          <Notice key={fault} tone="critical">
            {fault}
          </Notice>
        ))}
        {faults.length === 0 && <EffectPanel draft={draft.policy} />}
      </ScrollBox>
      <fieldset disabled={isSaving} className="min-w-0 space-y-3 border-t p-5">
        <Field
          label="Why"
          hint="Optional. It is kept in the audit trail."
          maxLength={2000}
          value={draft.reason}
          onChange={draft.setReason}
        />
        <ErrorNotice error={error} />
        <div className="flex justify-end gap-2">
          <Button look="ghost" onClick={draft.discard}>
            Discard
          </Button>
          <Button look="primary" disabled={faults.length + clashes.length > 0} onClick={onSave}>
            Save and rescan
          </Button>
        </div>
      </fieldset>
    </>
  );
}
