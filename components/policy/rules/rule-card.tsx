import { useMutation } from '@tanstack/react-query';
import { Pencil, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { SeverityChip } from '@/components/shared/severity-chip';
import { IconButton } from '@/components/shared/ui/button';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import type { Rule } from '@/engine/policy/rules';
import type { RulesView } from '@/server/core/policy/rules';
import { RuleOutcome } from './rule-outcome';
import { RuleStateChip } from './rule-state-chip';

export function RuleCard({ view, onEdit }: { view: RulesView['rules'][number]; onEdit(): void }): ReactNode {
  const { rule, name, state, sentence } = view;
  const [isRemoving, setIsRemoving] = useState(false);
  return (
    <article aria-label={name} className="flex gap-x-4 gap-y-2 rounded-lg border p-4 max-sm:flex-col">
      <div className="pt-1">
        <RuleStateChip state={state} />
      </div>
      <div className="min-w-0 flex-1 space-y-2">
        <div>
          <div className="flex items-center gap-1">
            <h3 className="wrap-anywhere mr-auto font-semibold text-[15px]">{name}</h3>
            {state === 'broken' && <SeverityChip severity={rule.severity} />}
            <IconButton label={`Edit ${name}`} needs="approve" onClick={onEdit}>
              <Pencil />
            </IconButton>
            <IconButton label={`Remove ${name}`} needs="approve" onClick={() => setIsRemoving(true)}>
              <Trash2 />
            </IconButton>
          </div>
          <p className="wrap-anywhere">{sentence}</p>
        </div>
        <RuleOutcome view={view} />
      </div>
      {isRemoving && <RemoveDialog rule={rule} onClose={() => setIsRemoving(false)} />}
    </article>
  );
}

function RemoveDialog({ rule, onClose }: { rule: Rule; onClose(): void }): ReactNode {
  const { catalogId } = useCatalog();
  const [reason, setReason] = useState('');
  const remove = useMutation(useTRPC().rules.save.mutationOptions({ ...INLINE_ERROR, onSuccess: onClose }));
  return (
    <FormDialog
      isDangerous
      title="Remove this rule?"
      description={`Nothing will check “${rule.name}” any more, and its findings will be set aside. They do not count as fixed.`}
      submitLabel="Remove the rule"
      isDisabled={remove.isPending}
      error={remove.error}
      onSubmit={() => remove.mutate({ catalogId, before: rule, after: null, reason })}
      onClose={onClose}
    >
      <Field
        label="Why"
        hint="Optional. It is kept in the audit trail."
        maxLength={2000}
        value={reason}
        onChange={setReason}
      />
    </FormDialog>
  );
}
