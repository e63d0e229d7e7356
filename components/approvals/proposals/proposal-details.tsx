import { UserX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '@/components/shared/ui/button';
import { Capped } from '@/components/shared/ui/capped';
import { groupBy } from '@/engine/base/collections';
import type { ProposalPreview } from '@/server/writeback/preview-proposals';
import { ApprovalFooter } from './approval-footer';
import { type Draft, isTicked, type StepView, withTicks } from './draft';
import { FileList } from './file-list';
import { NotPersonalDialog } from './not-personal-dialog';
import { OwnerChoice } from './owner-choice';
import { StepHeader, StepList } from './step-list';

export interface ProposalProps {
  preview: ProposalPreview;
  draft: Draft;
  onChange(draft: Draft): void;
}

/** Every change with its exact before and after. */
export function ProposalDetails(props: ProposalProps): ReactNode {
  const { preview, draft, onChange } = props;
  const [declared, setDeclared] = useState<ProposalPreview['groups'][number] | null>(null);
  const fixes = groupBy(
    preview.steps.filter(({ role }) => role === 'fix'),
    ({ group }) => group,
  );
  const groups = new Map(preview.groups.map((group) => [group.key, group]));
  const records = preview.steps.filter(({ role }) => role === 'record');

  return (
    <div className="space-y-3 py-3">
      {preview.fix === 'unlabel' && (
        <p className="px-3 text-muted">
          If the label is right, tick the copies that should have it. If it is wrong, choose Not personal data
          and say why.
        </p>
      )}
      {preview.owners && <OwnerChoice owners={preview.owners} draft={draft} onChange={onChange} />}
      {preview.files.length > 0 && (
        <div className="space-y-1.5 px-3">
          <p className="text-muted">
            This repair changes production code, so Lineament never applies it. Send these files to the
            asset's owner.
          </p>
          <FileList files={preview.files} />
        </div>
      )}

      <div>
        <StepHeader />
        <Capped items={[...fixes]} max={20}>
          {(shown) =>
            shown.map(([key, steps]) => {
              const group = groups.get(key ?? '');
              const evidence = preview.owners?.picked
                ? null
                : preview.owners?.suggested.find(({ urn }) => urn === key)?.evidence;
              const note = group ? `to ${group.title} and its copies` : (evidence?.join(' ') ?? null);
              return (
                <StepGroup key={key} title={steps[0]?.action ?? ''} note={note} steps={steps} {...props}>
                  {group && (
                    <Button look="ghost" className="h-6" onClick={() => setDeclared(group)}>
                      <UserX /> Not personal data
                    </Button>
                  )}
                </StepGroup>
              );
            })
          }
        </Capped>
        <StepGroup
          title={preview.fix === 'record' ? 'Record it in the catalog' : 'Also record it in the catalog'}
          note={`on ${records.at(-1)?.subject}`}
          steps={records}
          {...props}
        />
      </div>

      <ApprovalFooter steps={preview.steps} draft={draft} onChange={onChange} />
      {declared && <NotPersonalDialog id={preview.id} group={declared} onClose={() => setDeclared(null)} />}
    </div>
  );
}

interface StepGroupProps extends ProposalProps {
  title: string;
  note: string | null;
  steps: StepView[];
  children?: ReactNode;
}

function StepGroup({ title, note, steps, draft, onChange, children }: StepGroupProps): ReactNode {
  const open = steps.filter(({ obstacle, isAlreadySo }) => !obstacle && !isAlreadySo);
  const on = open.filter((step) => isTicked(step, draft)).length;
  return (
    <div className="pb-1.5">
      <div className="mb-1 flex min-h-8 items-center gap-x-2 max-md:flex-wrap border-y bg-canvas px-3">
        <label className="flex min-w-0 flex-1 items-center gap-2.5 max-md:min-h-8 max-md:basis-full">
          <input
            type="checkbox"
            className="shrink-0"
            disabled={open.length === 0}
            checked={on > 0}
            ref={(input) => {
              if (input) input.indeterminate = on > 0 && on < open.length;
            }}
            onChange={() => onChange(withTicks(draft, open, on < open.length))}
          />
          <span className="wrap-anywhere max-md:py-1.5 md:truncate">
            <span className="font-semibold">{title}</span>{' '}
            <span className="text-muted" title={note ?? undefined}>
              {note}
            </span>
          </span>
        </label>
        {children}
      </div>
      <StepList steps={steps} draft={draft} onChange={onChange} />
    </div>
  );
}
