import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import { ScrollBox } from '@/components/shared/ui/scroll-box';
import { SelectField } from '@/components/shared/ui/select-field';
import { useNotify } from '@/components/shared/ui/toast';
import { capitalize } from '@/engine/base/prose';
import { SEVERITIES } from '@/engine/base/severity';
import type { PlaceSelector } from '@/engine/policy/places';
import { EXCUSES, type Rule, ruleSchema } from '@/engine/policy/rules';
import { PlacePicker } from '../place-picker';
import { DataPicker } from './data-picker';
import { RulePreview } from './rule-preview';

export interface RuleEdit {
  /** Null for a new rule. */
  saved: Rule | null;
  start: Rule;
}

export const BLANK_RULE: Rule = { name: '', data: [], unless: [], severity: 'high' };

export function RuleDialog({ saved, start, onClose }: RuleEdit & { onClose(): void }): ReactNode {
  const { catalogId } = useCatalog();
  const notify = useNotify();
  const [rule, setRule] = useState(start);
  const [reason, setReason] = useState('');
  const [fault, setFault] = useState<string | null>(null);
  const save = useMutation(
    useTRPC().rules.save.mutationOptions({
      ...INLINE_ERROR,
      onSuccess() {
        notify({ text: 'Saved. The catalog is being scanned with this rule.' });
        onClose();
      },
    }),
  );
  const edit = (changes: Partial<Rule>): void => {
    setRule({ ...rule, ...changes });
    setFault(null);
  };
  const places = (key: 'from' | 'never' | 'only') => ({
    value: rule[key] ?? [],
    onChange: (value: PlaceSelector[]) => edit({ [key]: value.length > 0 ? value : undefined }),
  });
  const submit = (): void => {
    const { data: after, error } = ruleSchema.safeParse(rule);
    setFault(error?.issues[0]?.message ?? null);
    if (after) save.mutate({ catalogId, before: saved, after, reason });
  };
  const isRenamed = saved !== null && saved.name.toLowerCase() !== rule.name.trim().toLowerCase();

  return (
    <FormDialog
      isWide
      title={saved ? 'Edit a rule' : 'New rule'}
      description="Say where some data may go. Every scan checks it, and so does each pull request once CI has this policy."
      error={fault ? new Error(fault) : save.error}
      actions={
        <Button type="submit" look="primary" needs="approve" disabled={save.isPending}>
          Save the rule
        </Button>
      }
      onSubmit={submit}
      onClose={onClose}
    >
      <div className="grid gap-5 md:grid-cols-2">
        <div className="min-w-0 space-y-3">
          <Field
            label="Name"
            hint={isRenamed ? 'Under a new name, its findings start anew.' : undefined}
            placeholder="Health data stays out of marketing"
            maxLength={200}
            value={rule.name}
            onChange={(name) => edit({ name })}
          />
          <DataPicker value={rule.data} onChange={(data) => edit({ data })} />
          <PlacePicker label="From (optional)" {...places('from')} />
          <PlacePicker label="Must never reach" {...places('never')} />
          <PlacePicker label="Must stay in" hint="Give one of these two, or both." {...places('only')} />
          <Excuses value={rule.unless} onChange={(unless) => edit({ unless })} />
          <div className="grid grid-cols-[8rem_minmax(0,1fr)] gap-3">
            <SelectField label="Severity" value={rule.severity} onChange={(severity) => edit({ severity })}>
              {SEVERITIES.map((severity) => (
                <option key={severity} value={severity}>
                  {capitalize(severity)}
                </option>
              ))}
            </SelectField>
            <Field
              label="Why"
              placeholder="For the audit trail (optional)"
              maxLength={2000}
              value={reason}
              onChange={setReason}
            />
          </div>
        </div>
        <section aria-label="What it would catch" className="relative min-w-0 rounded-lg border bg-canvas">
          <ScrollBox className="p-4 md:absolute md:inset-0">
            {rule.data.length > 0 && (rule.never || rule.only) ? (
              <RulePreview rule={rule} />
            ) : (
              <p className="text-muted">
                Choose the data and a place, and what the rule would catch appears here before you save.
              </p>
            )}
          </ScrollBox>
        </section>
      </div>
    </FormDialog>
  );
}

function Excuses({
  value,
  onChange,
}: {
  value: Rule['unless'];
  onChange(value: Rule['unless']): void;
}): ReactNode {
  return (
    <fieldset className="space-y-1">
      <legend className="font-medium">Unless it is</legend>
      <div className="flex flex-wrap gap-x-5">
        {EXCUSES.map((excuse) => (
          <label key={excuse} className="flex h-6 items-center gap-2">
            <input
              type="checkbox"
              checked={value.includes(excuse)}
              onChange={({ target }) =>
                onChange(EXCUSES.filter((one) => (one === excuse ? target.checked : value.includes(one))))
              }
            />
            {excuse === 'coarse' ? 'Coarse, as a birth year' : capitalize(excuse)}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
