import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import { Notice } from '@/components/shared/ui/notice';
import { SelectField } from '@/components/shared/ui/select-field';
import { useNotify } from '@/components/shared/ui/toast';
import { indexByUrn, placeName } from '@/engine/catalog/place-name';
import type { SubjectPlan, UnreachableAsset } from '@/engine/subject/plan';

interface KeyDialogProps {
  plan: SubjectPlan;
  table: UnreachableAsset;
  onClose(): void;
}

/** Says which column of an unreached table holds one of the person's keys. */
export function KeyDialog({ plan, table, onClose }: KeyDialogProps): ReactNode {
  const { catalogId } = useCatalog();
  const trpc = useTRPC();
  const notify = useNotify();
  const assets = indexByUrn(plan.assets);
  const name = assets.get(table.asset)?.name;
  const keys = new Map(plan.keys.map((key) => [JSON.stringify(key), key]));
  const detail = useQuery(trpc.graph.asset.queryOptions({ catalogId, urn: table.asset }));
  const [column, setColumn] = useState(table.likelyKey ? (table.columns[0] ?? '') : '');
  const [key, setKey] = useState(table.likelyKey ? JSON.stringify(table.likelyKey) : '');
  const [reason, setReason] = useState('');
  const references = keys.get(key);
  const save = useMutation(
    trpc.policy.declareKey.mutationOptions({
      ...INLINE_ERROR,
      onSuccess() {
        notify({ text: `Saved the key of ${name} in the policy.` });
        onClose();
      },
    }),
  );
  const submit = (): void => {
    if (references?.column)
      save.mutate({
        ...{ catalogId, reason },
        column: { asset: table.asset, column },
        references: { asset: references.asset, column: references.column },
      });
  };
  return (
    <FormDialog
      title={`Which column of ${name} says whose row it is?`}
      description="Every row with their value in that column will count as theirs, and get a DELETE. Your answer is saved in the policy, where you can take it back."
      onClose={onClose}
      onSubmit={submit}
      error={save.error ?? detail.error}
      submitLabel="Declare the key"
      isDisabled={save.isPending || column === '' || !references}
    >
      {table.obstacle === 'shared' && (
        <Notice tone="medium">{table.reason} Go on only if each row is one person's alone.</Notice>
      )}
      <SelectField label="Column" value={column} onChange={setColumn}>
        <option value="">Choose…</option>
        {(detail.data?.columns.map((one) => one.name) ?? table.columns).map((one) => (
          <option key={one} value={one}>
            {one}
          </option>
        ))}
      </SelectField>
      <SelectField label="Holds the same values as" value={key} onChange={setKey}>
        <option value="">Choose…</option>
        {[...keys].map(([value, place]) => (
          <option key={value} value={value}>
            {placeName(place, assets)}
          </option>
        ))}
      </SelectField>
      <Field label="Reason (optional)" maxLength={2000} value={reason} onChange={setReason} />
    </FormDialog>
  );
}
