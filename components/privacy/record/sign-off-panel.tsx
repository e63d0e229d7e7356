import { useMutation } from '@tanstack/react-query';
import { BadgeCheck, CircleAlert, CircleDashed } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { Capped } from '@/components/shared/ui/capped';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import { Notice } from '@/components/shared/ui/notice';
import { BOX_CLASS } from '@/components/shared/ui/section';
import { formatDay } from '@/components/shared/ui/time';
import { count, listOf } from '@/engine/base/prose';
import type { RecordChange } from '@/engine/record/changes';
import type { RecordView, SignOff } from '@/server/core/record/record';
import { ExportMenu } from './export-menu';

const MAX_CHANGES = 6;
const MAX_VALUES = 5;

export function SignOffPanel({ view }: { view: RecordView }): ReactNode {
  const { signOffs, changes, declared } = view;
  // What she signs is what she saw when she began, whatever a scan brings meanwhile.
  const [signing, setSigning] = useState<RecordView | null>(null);
  const [state, Icon, tint] =
    signOffs.length === 0
      ? ['The record has not been signed off.', CircleDashed, 'text-muted']
      : changes.length > 0
        ? [
            `${count(changes.length, 'thing has', 'things have')} changed since the record was signed off.`,
            CircleAlert,
            'text-medium',
          ]
        : ['The record is signed off, and nothing has changed since.', BadgeCheck, 'text-good'];
  return (
    <section aria-label="Sign-off" className={BOX_CLASS}>
      <div className="flex flex-wrap items-center gap-2.5 bg-canvas px-3 py-2">
        <Icon className={tint} />
        <h2 className="mr-auto font-medium">{state}</h2>
        <Button needs="approve" disabled={declared.length === 0} onClick={() => setSigning(view)}>
          Sign off
        </Button>
      </div>
      {changes.length > 0 && (
        <div className="px-3 py-2">
          <Capped items={changes} max={MAX_CHANGES}>
            {(shown) => (
              <ul aria-label="Changes" className="space-y-1.5">
                {shown.map((change) => (
                  <ChangeRow key={`${change.activity} ${change.field}`} change={change} />
                ))}
              </ul>
            )}
          </Capped>
        </div>
      )}
      {signOffs.length > 0 && (
        <div className="px-3 py-1">
          <Capped items={signOffs} max={1}>
            {(shown) => shown.map((signOff) => <SignOffRow key={signOff.id} signOff={signOff} />)}
          </Capped>
        </div>
      )}
      {signing && <SignDialog view={signing} onClose={() => setSigning(null)} />}
    </section>
  );
}

function ChangeRow({ change: { activity, field, added, removed } }: { change: RecordChange }): ReactNode {
  return (
    <li className="wrap-anywhere grid gap-x-3 sm:grid-cols-[18rem_minmax(0,1fr)]">
      <span className="text-muted">{activity === null ? field : `${activity}: ${field.toLowerCase()}`}</span>
      <span>
        {added.length > 0 && (
          <span className="block">
            <span className="font-medium">Added</span> {listOf(added, MAX_VALUES)}
          </span>
        )}
        {removed.length > 0 && (
          <span className="block">
            <span className="font-medium">Removed</span> {listOf(removed, MAX_VALUES)}
          </span>
        )}
      </span>
    </li>
  );
}

function SignOffRow({ signOff: { id, by, at, note } }: { signOff: SignOff }): ReactNode {
  const { catalogId } = useCatalog();
  return (
    <div className="flex flex-wrap items-center gap-3 py-1">
      <p className="wrap-anywhere min-w-48 flex-1 text-muted">
        Signed off by <span className="text-ink">{by}</span> on {formatDay(at)}. {note}
      </p>
      <ExportMenu label="Export as signed" load={() => api.privacy.signedRecord.query({ catalogId, id })} />
    </div>
  );
}

function SignDialog({
  view: { record, digest, signOffs },
  onClose,
}: {
  view: RecordView;
  onClose(): void;
}): ReactNode {
  const { catalogId } = useCatalog();
  const [note, setNote] = useState('');
  const sign = useMutation(
    useTRPC().privacy.signRecord.mutationOptions({ ...INLINE_ERROR, onSuccess: onClose }),
  );
  const points = record.activities.flatMap(({ openPoints }) => openPoints).length;
  const lacks = [
    ...(record.controller === '' ? ['no controller'] : []),
    ...(points > 0 ? [count(points, 'open point')] : []),
    ...(record.unrecorded.length > 0 ? [`${count(record.unrecorded.length, 'table')} in no activity`] : []),
    ...(record.notChecked.length > 0 ? ['places that were not checked'] : []),
  ];
  return (
    <FormDialog
      title="Sign the record off?"
      description="A copy is kept as it stands, and your name goes in the audit trail. This page then shows what changes."
      submitLabel="Sign off"
      isDisabled={sign.isPending}
      error={sign.error}
      onSubmit={() => sign.mutate({ catalogId, digest, follows: signOffs[0]?.id ?? null, note })}
      onClose={onClose}
    >
      {lacks.length > 0 && (
        <Notice tone="medium">It has {listOf(lacks)}. The signed copy will say so.</Notice>
      )}
      <Field
        label="Note (optional)"
        placeholder="Yearly review"
        maxLength={2000}
        value={note}
        onChange={setNote}
      />
    </FormDialog>
  );
}
