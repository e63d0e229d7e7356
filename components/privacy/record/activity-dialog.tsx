import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { PhraseInput } from '@/components/policy/phrase-input';
import { PlacePicker } from '@/components/policy/place-picker';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field, Labelled } from '@/components/shared/ui/field';
import { Options, SelectField } from '@/components/shared/ui/select-field';
import { type Activity, activitySchema, LEGAL_BASES, type LegalBasis } from '@/engine/policy/activities';
import type { PlaceSelector } from '@/engine/policy/places';

export interface ActivityEdit {
  /** Null for a new activity. */
  saved: Activity | null;
  /** Places to start with, beyond its own. */
  added?: PlaceSelector[];
}

/** No legal basis is chosen for her. */
type Draft = Omit<Activity, 'legalBasis'> & { legalBasis: LegalBasis | '' };

const BLANK: Draft = {
  ...{ name: '', purpose: '', legalBasis: '', retention: '', specialCondition: '', safeguards: '' },
  ...{ places: [], people: [], recipients: [] },
};

export function ActivityDialog({
  saved,
  added = [],
  onClose,
}: ActivityEdit & { onClose(): void }): ReactNode {
  const { catalogId } = useCatalog();
  const [draft, setDraft] = useState<Draft>({
    ...(saved ?? BLANK),
    places: [...(saved?.places ?? []), ...added],
  });
  const [fault, setFault] = useState<string | null>(null);
  const [isRemoving, setIsRemoving] = useState(false);
  const save = useMutation(
    useTRPC().privacy.saveActivity.mutationOptions({ ...INLINE_ERROR, onSuccess: onClose }),
  );
  const bind = <Key extends keyof Draft>(
    key: Key,
  ): { value: Draft[Key]; onChange(value: Draft[Key]): void } => ({
    value: draft[key],
    onChange(value) {
      setDraft((current) => ({ ...current, [key]: value }));
      setFault(null);
    },
  });
  const submit = (): void => {
    const { data: after, error } = activitySchema.safeParse(draft);
    setFault(
      draft.legalBasis === '' && error?.issues[0]?.path[0] === 'legalBasis'
        ? 'Choose a legal basis.'
        : (error?.issues[0]?.message ?? null),
    );
    if (after) save.mutate({ catalogId, before: saved, after });
  };

  if (saved && isRemoving)
    return (
      <FormDialog
        isDangerous
        title="Remove this activity?"
        description={`“${saved.name}” will leave the record. Earlier sign-offs keep it.`}
        submitLabel="Remove the activity"
        isDisabled={save.isPending}
        error={save.error}
        onSubmit={() => save.mutate({ catalogId, before: saved, after: null })}
        onClose={() => setIsRemoving(false)}
      />
    );
  return (
    <FormDialog
      isWide
      title={saved ? 'Edit an activity' : 'New activity'}
      description="One use of personal data, with one purpose. Lineage fills in the rest from its places."
      submitLabel="Save the activity"
      isDisabled={save.isPending}
      error={fault ? new Error(fault) : save.error}
      actions={saved && <Button onClick={() => setIsRemoving(true)}>Remove</Button>}
      onSubmit={submit}
      onClose={onClose}
    >
      <div className="grid gap-x-6 gap-y-3 md:grid-cols-2">
        <div className="min-w-0 space-y-3">
          <Field label="Name" placeholder="Customer support" maxLength={200} {...bind('name')} />
          <Field
            label="Purpose"
            placeholder="To answer questions and complaints"
            maxLength={2000}
            {...bind('purpose')}
          />
          <SelectField label="Legal basis" {...bind('legalBasis')}>
            <Options options={{ '': 'Choose one', ...LEGAL_BASES }} />
          </SelectField>
          <Field
            label="Retention"
            hint="A plain period, such as 2 years, is compared with that of each table."
            maxLength={500}
            {...bind('retention')}
          />
          <PlacePicker label="Places" {...bind('places')} />
        </div>
        <div className="min-w-0 space-y-3">
          <Labelled
            label="Other recipients (optional)"
            hint="Those outside the catalog, such as a mailing service."
          >
            {({ id }) => <PhraseInput id={id} label="Other recipients (optional)" {...bind('recipients')} />}
          </Labelled>
          <Labelled label="Other people (optional)" hint="Categories that the tables' names do not show.">
            {({ id }) => <PhraseInput id={id} label="Other people (optional)" {...bind('people')} />}
          </Labelled>
          <Field
            label="Special condition (optional)"
            hint="For health data and the like, such as explicit consent, Art. 9(2)(a)."
            maxLength={2000}
            {...bind('specialCondition')}
          />
          <Field
            label="Safeguards (optional)"
            hint="For transfers out of the EEA, such as standard contractual clauses."
            maxLength={2000}
            {...bind('safeguards')}
          />
        </div>
      </div>
    </FormDialog>
  );
}
