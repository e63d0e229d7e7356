import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import { Segmented } from '@/components/shared/ui/segmented';
import { SelectField } from '@/components/shared/ui/select-field';
import { useNotify } from '@/components/shared/ui/toast';
import { FORMS } from '@/engine/policy/categories';
import { CLASS_CHOICES, type Correction, FORM_NAMES } from '@/engine/policy/corrections';
import type { RegisterRow } from '@/engine/reports/views/register-view';

const FORM_OPTIONS = FORMS.map((value) => ({ value, label: FORM_NAMES[value] }));

/** Confirms or corrects what a column holds. */
export function ClassDialog({ row, onClose }: { row: RegisterRow; onClose(): void }): ReactNode {
  const { catalogId } = useCatalog();
  const notify = useNotify();
  const [category, setCategory] = useState<Correction['category']>(row.category);
  const [form, setForm] = useState(row.form);
  const [reason, setReason] = useState('');
  const name = `${row.asset.name}.${row.column}`;
  const save = useMutation(
    useTRPC().policy.setClass.mutationOptions({
      ...INLINE_ERROR,
      onSuccess() {
        notify({ text: `Saved the class of ${name} in the policy. This list will update after the scan.` });
        onClose();
      },
    }),
  );
  return (
    <FormDialog
      title={`What does ${name} hold?`}
      description="Your answer is saved in the policy, and also applies to the downstream columns that are made from this one."
      onClose={onClose}
      onSubmit={() =>
        save.mutate({ catalogId, asset: row.asset.urn, column: row.column, category, form, reason })
      }
      error={save.error}
      submitLabel={category === row.category && form === row.form ? 'Confirm' : 'Save the correction'}
      isDisabled={save.isPending}
    >
      <SelectField
        label="Class"
        hint={`Evidence so far: ${row.evidence}.`}
        value={category}
        onChange={setCategory}
      >
        <option value="none">Not personal data</option>
        {CLASS_CHOICES.map(({ title, choices }) => (
          <optgroup key={title} label={title}>
            {choices.map(({ value, label }) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </optgroup>
        ))}
      </SelectField>
      {category !== 'none' && (
        <Segmented label="Form" options={FORM_OPTIONS} value={form} onChange={setForm} />
      )}
      <Field
        label={category === 'none' ? 'Reason' : 'Reason (optional)'}
        required={category === 'none'}
        maxLength={2000}
        value={reason}
        onChange={setReason}
      />
    </FormDialog>
  );
}
