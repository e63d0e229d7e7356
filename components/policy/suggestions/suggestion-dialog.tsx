import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useMemo, useState } from 'react';
import { EffectPanel } from '@/components/policy/effect-panel';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import { Facts } from '@/components/shared/ui/section';
import { useNotify } from '@/components/shared/ui/toast';
import { unique } from '@/engine/base/collections';
import { count, listOf } from '@/engine/base/prose';
import { detectorTitle } from '@/engine/detectors/detector-title';
import { describeSubject, withExceptions } from '@/engine/policy/edit-exceptions';
import type { Policy } from '@/engine/policy/policy';
import { PII_DETECTOR } from '@/engine/privacy/register';
import type { Suggestion } from '@/engine/suggestions/suggest-exceptions';

interface SuggestionDialogProps {
  suggestion: Suggestion;
  policy: Policy;
  onClose(): void;
}

export function SuggestionDialog({ suggestion, policy, onClose }: SuggestionDialogProps): ReactNode {
  const { detector, digest, phrase, exceptions, dismissed } = suggestion;
  const { catalogId } = useCatalog();
  const notify = useNotify();
  const [reason, setReason] = useState(exceptions[0]?.reason ?? '');
  const draft = useMemo(
    () => ({ ...policy, exceptions: withExceptions(policy.exceptions, exceptions) }),
    [policy, exceptions],
  );
  const accept = useMutation(
    useTRPC().policy.acceptSuggestion.mutationOptions({
      ...INLINE_ERROR,
      onSuccess() {
        notify({ text: 'Saved. The catalog is being scanned with the new policy.' });
        onClose();
      },
    }),
  );
  const declaresNotPersonal = detector === PII_DETECTOR && exceptions.some(({ column }) => column);
  return (
    <FormDialog
      title="Add the suggested exception"
      description={`${count(dismissed.length, 'dismissed finding')} are ${phrase}. The exception also hides those that appear there later.`}
      onClose={onClose}
      onSubmit={() => accept.mutate({ catalogId, digest, reason })}
      error={accept.error}
      submitLabel="Save and rescan"
      isDisabled={accept.isPending || reason.trim() === ''}
    >
      <div className="wrap-anywhere">
        <Facts
          facts={[
            ['Suppress', detectorTitle(detector)],
            ['For', listOf(exceptions.map(describeSubject), exceptions.length)],
            ['This means', declaresNotPersonal && 'These columns and their copies are not personal data.'],
            ['Dismissed as', listOf(unique(dismissed.map((one) => `“${one.reason}”`)))],
          ]}
        />
      </div>
      <div className="wrap-anywhere rounded-lg border bg-canvas p-4">
        <EffectPanel draft={draft} dismissed={new Set(dismissed.map(({ id }) => id))} />
      </div>
      <Field
        label="Reason"
        hint="It is kept with the exception, and in the audit trail."
        required
        maxLength={2000}
        value={reason}
        onChange={setReason}
      />
    </FormDialog>
  );
}
