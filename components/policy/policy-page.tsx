'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo, useState } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { PageBar, PageBody } from '@/components/shared/page';
import { RequirePermission } from '@/components/shared/require-permission';
import { Button } from '@/components/shared/ui/button';
import { Chip } from '@/components/shared/ui/chip';
import { Field } from '@/components/shared/ui/field';
import { Notice } from '@/components/shared/ui/notice';
import { ScrollBox } from '@/components/shared/ui/scroll-box';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';
import { Loaded } from '@/components/shared/ui/states';
import { useNotify } from '@/components/shared/ui/toast';
import { useMay } from '@/components/shared/use-session';
import { differences, type Policy, policySchema } from '@/engine/policy/policy';
import { describeFault, policySections } from '@/engine/policy/policy-form';
import type { PolicyView } from '@/server/core/policy/edit-policy';
import { ClassList } from './class-list';
import { EffectPanel } from './effect-panel';
import { ExceptionList } from './exception-list';
import { InventorySection } from './inventory-section';
import { PolicyTransfer } from './policy-transfer';
import { SettingRow } from './setting-row';
import { TierEditor } from './tier-editor';

export function PolicyPage(): ReactNode {
  const { catalogId } = useCatalog();
  const query = useQuery(useTRPC().policy.get.queryOptions({ catalogId }));
  // It keeps the version that it was made from, so that saving never overwrites an edit made meanwhile.
  const [draft, setDraft] = useState<PolicyView | null>(null);
  const saved = query.data;
  const edit = (changes: Partial<Policy>): void => {
    const base = draft ?? saved;
    if (!base || !saved) return;
    const policy = { ...base.policy, ...changes };
    setDraft(Object.keys(differences(saved.policy, policy)).length > 0 ? { ...base, policy } : null);
  };

  return (
    <>
      <PageBar title="Policy" actions={<PolicyTransfer onImported={edit} />}>
        {saved && <Chip>{saved.version === 0 ? "The console's default" : `Version ${saved.version}`}</Chip>}
      </PageBar>
      <Loaded query={query}>
        {(view) => (
          <div className="md:flex md:min-h-0 md:flex-1">
            <PageBody>
              <PolicyForm policy={(draft ?? view).policy} onChange={edit} />
            </PageBody>
            <section
              aria-label="What your edits do"
              className="flex shrink-0 flex-col bg-canvas max-md:border-t md:w-88 md:border-l"
            >
              {draft ? (
                <Review draft={draft} onDone={() => setDraft(null)} />
              ) : (
                <div className="space-y-1.5 p-5">
                  <h2 className="font-semibold text-[15px]">No edits</h2>
                  <p className="text-muted">
                    Change anything, and the findings that it would add or remove appear here before you save.
                  </p>
                </div>
              )}
            </section>
          </div>
        )}
      </Loaded>
    </>
  );
}

function PolicyForm({
  policy,
  onChange,
}: {
  policy: Policy;
  onChange(changes: Partial<Policy>): void;
}): ReactNode {
  const [mayEdit, isAdmin] = [useMay('approve'), useMay('administer')];
  const sections = useMemo(policySections, []);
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
      <ExceptionList policy={policy} onChange={onChange} />
      <ClassList
        classes={policy.pii.classes}
        onChange={(classes) => onChange({ pii: { ...policy.pii, classes } })}
      />
      <InventorySection platforms={policy.platforms} onChange={(platforms) => onChange({ platforms })} />
      {first}
      <TierEditor tiers={policy.tiers} onChange={(tiers) => onChange({ tiers })} />
      {rest}
    </fieldset>
  );
}

function Review({ draft: { policy, version }, onDone }: { draft: PolicyView; onDone(): void }): ReactNode {
  const { catalogId } = useCatalog();
  const notify = useNotify();
  const [reason, setReason] = useState('');
  const save = useMutation(
    useTRPC().policy.save.mutationOptions({
      onSuccess() {
        notify({ text: 'Saved. The catalog is being scanned with the new policy.' });
        onDone();
      },
    }),
  );
  const faults = policySchema.safeParse(policy).error?.issues ?? [];
  return (
    <>
      <h2 className="sr-only">What your edits do</h2>
      <ScrollBox className="min-h-0 flex-1 space-y-2 p-5">
        {faults.map((fault, index) => (
          <Notice key={index} tone="critical">
            {describeFault(fault)}
          </Notice>
        ))}
        {faults.length === 0 && <EffectPanel draft={policy} />}
      </ScrollBox>
      <div className="space-y-3 border-t p-5">
        <Field
          label="Why"
          hint="Optional. It is kept in the audit trail."
          maxLength={2000}
          value={reason}
          onChange={setReason}
        />
        <div className="flex justify-end gap-2">
          <Button look="ghost" onClick={onDone}>
            Discard
          </Button>
          <Button
            look="primary"
            disabled={faults.length > 0 || save.isPending}
            onClick={() => save.mutate({ catalogId, draft: policy, version, reason })}
          >
            Save and rescan
          </Button>
        </div>
      </div>
    </>
  );
}
