import { type ReactNode, useState } from 'react';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import { Segmented } from '@/components/shared/ui/segmented';
import { Options, SelectField } from '@/components/shared/ui/select-field';
import type { Place } from '@/engine/catalog/place';
import { DETECTORS } from '@/engine/detectors';
import { describeSubject } from '@/engine/policy/edit-exceptions';
import type { Exception } from '@/engine/policy/exception-policy';
import { PlaceField } from './place-field';

const ACTIONS = [
  { value: 'suppress', label: 'Suppress a finding' },
  { value: 'force', label: 'Force one that the rules missed' },
] as const;

export function ExceptionDialog({
  onAdd,
  onClose,
}: {
  onAdd(exception: Exception): void;
  onClose(): void;
}): ReactNode {
  const [action, setAction] = useState<Exception['action']>('suppress');
  const [detector, setDetector] = useState(DETECTORS[0]?.name ?? '');
  const [place, setPlace] = useState<Place | null>(null);
  const [other, setOther] = useState<Place | null>(null);
  const [reason, setReason] = useState('');
  const [until, setUntil] = useState('');
  const takesPairs = DETECTORS.some(({ name, judgesPairs }) => name === detector && judgesPairs);

  const submit = (): void => {
    if (!place) return;
    const subject = takesPairs ? { other: other?.asset } : { column: place.column ?? undefined };
    onAdd({
      action,
      detector,
      asset: place.asset,
      ...subject,
      reason: reason.trim(),
      until: until || undefined,
    });
  };
  return (
    <FormDialog
      title="Add an exception"
      description="The exception is added to your unsaved edits, so you can see its effect before you save."
      onClose={onClose}
      onSubmit={submit}
      error={null}
      submitLabel="Add"
      isDisabled={!place || reason.trim() === '' || (takesPairs && action === 'force' && !other)}
    >
      <Segmented<Exception['action']>
        label="What it does"
        options={ACTIONS}
        value={action}
        onChange={setAction}
      />
      <SelectField label="Detector" value={detector} onChange={setDetector}>
        <Options options={Object.fromEntries(DETECTORS.map(({ name, title }) => [name, title]))} />
      </SelectField>
      <PlaceField
        label={takesPairs ? 'Table' : 'Asset or column'}
        name={nameOf(place, !takesPairs)}
        onChange={setPlace}
      />
      {takesPairs && (
        <PlaceField label="The other table of the pair" name={nameOf(other, false)} onChange={setOther} />
      )}
      <Field label="Reason" required maxLength={2000} value={reason} onChange={setReason} />
      <Field
        label="Last day"
        type="date"
        hint="Leave it empty for no expiry."
        value={until}
        onChange={setUntil}
      />
    </FormDialog>
  );
}

function nameOf(place: Place | null, hasColumn: boolean): string | null {
  return place && describeSubject({ asset: place.asset, column: (hasColumn && place.column) || undefined });
}
