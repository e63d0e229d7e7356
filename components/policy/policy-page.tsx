'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo } from 'react';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { PageBar, PageBody } from '@/components/shared/page';
import { RequirePermission } from '@/components/shared/require-permission';
import { Chip } from '@/components/shared/ui/chip';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';
import { Loaded } from '@/components/shared/ui/states';
import { useNotify } from '@/components/shared/ui/toast';
import { useMay, useSession } from '@/components/shared/use-session';
import { describeCorrection } from '@/engine/policy/corrections';
import { describeKey } from '@/engine/policy/declared-keys';
import type { Policy } from '@/engine/policy/policy';
import { policySections } from '@/engine/policy/policy-form';
import type { PolicyView } from '@/server/core/policy/edit-policy';
import { AnswerList } from './answer-list';
import { DraftReview } from './draft-review';
import { ExceptionList } from './exception-list';
import { InventorySection } from './inventory-section';
import { PolicyTransfer } from './policy-transfer';
import { RoutingEditor } from './routing/routing-editor';
import { SettingRow } from './setting-row';
import { SuggestionList } from './suggestions/suggestion-list';
import { TierEditor } from './tier-editor';
import { usePolicyDraft } from './use-policy-draft';

export function PolicyPage(): ReactNode {
  const { catalogId } = useCatalog();
  const query = useQuery(useTRPC().policy.get.queryOptions({ catalogId }));
  return (
    <>
      {!query.data && <PageBar title="Policy" />}
      <Loaded query={query}>{(saved) => <PolicyEditor saved={saved} />}</Loaded>
    </>
  );
}

function PolicyEditor({ saved: { policy, version } }: { saved: PolicyView }): ReactNode {
  const { catalogId } = useCatalog();
  const notify = useNotify();
  const draft = usePolicyDraft(policy);
  const save = useMutation(
    useTRPC().policy.save.mutationOptions({
      ...INLINE_ERROR,
      onSuccess() {
        notify({ text: 'Saved. The catalog is being scanned with the new policy.' });
        draft.discard();
      },
    }),
  );
  const discard = (): void => {
    draft.discard();
    save.reset();
  };
  return (
    <>
      <PageBar title="Policy" actions={<PolicyTransfer onImported={draft.edit} />}>
        <Chip>{version === 0 ? "The console's default" : `Version ${version}`}</Chip>
        {draft.hasEdits && <Chip tone="medium">Unsaved edits</Chip>}
      </PageBar>
      <div className="md:flex md:min-h-0 md:flex-1">
        <PageBody>
          <fieldset disabled={save.isPending} className="min-w-0">
            <PolicyForm policy={draft.policy} saved={policy} onChange={draft.edit} />
          </fieldset>
        </PageBody>
        <section
          aria-label="What your edits do"
          className="flex shrink-0 flex-col bg-canvas max-md:border-t md:w-88 md:border-l"
        >
          <DraftReview
            draft={{ ...draft, discard }}
            isSaving={save.isPending}
            error={save.error}
            onSave={() => save.mutate({ catalogId, draft: draft.policy, version, reason: draft.reason })}
          />
        </section>
      </div>
    </>
  );
}

function PolicyForm({
  policy,
  saved,
  onChange,
}: {
  policy: Policy;
  saved: Policy;
  onChange(changes: Partial<Policy>): void;
}): ReactNode {
  const [mayEdit, isAdmin] = [useMay('approve'), useMay('administer')];
  const { hasSignIn } = useSession();
  const sections = useMemo(() => policySections().filter(({ key }) => key !== 'routing'), []);
  const [first, ...rest] = sections.map(({ key, title, fields }) => {
    const values = policy[key as keyof Policy] as Record<string, unknown>;
    return (
      <Section key={key} title={title}>
        {key === 'writeBack' && mayEdit && (
          <RequirePermission permission="administer" what="Changing what is written without approval" />
        )}
        <fieldset disabled={key === 'writeBack' && !isAdmin} className={`${BOX_CLASS} min-w-0`}>
          {fields.map((field) => (
            <SettingRow
              key={field.key}
              field={field}
              value={values[field.key]}
              onChange={(value) => onChange({ [key]: { ...values, [field.key]: value } })}
            />
          ))}
        </fieldset>
      </Section>
    );
  });
  return (
    <fieldset disabled={!mayEdit} className="mx-auto min-w-0 max-w-4xl space-y-6 p-6 pt-4">
      <RequirePermission permission="approve" what="Editing the policy" />
      {mayEdit && <SuggestionList policy={saved} />}
      <ExceptionList policy={policy} onChange={onChange} />
      <AnswerList
        title="Confirmed classes"
        answers={policy.pii.classes}
        describe={describeCorrection}
        onChange={(classes) => onChange({ pii: { ...policy.pii, classes } })}
      />
      <AnswerList
        title="Declared keys"
        answers={policy.privacy.keys}
        describe={describeKey}
        onChange={(keys) => onChange({ privacy: { ...policy.privacy, keys } })}
      />
      {hasSignIn && <RoutingEditor routing={policy.routing} onChange={(routing) => onChange({ routing })} />}
      <InventorySection platforms={policy.platforms} onChange={(platforms) => onChange({ platforms })} />
      {first}
      <TierEditor tiers={policy.tiers} onChange={(tiers) => onChange({ tiers })} />
      {rest}
    </fieldset>
  );
}
