import { useMutation, useQuery } from '@tanstack/react-query';
import { EyeOff, ShieldBan } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ChangeSetApproval } from '@/components/approvals/proposals/change-set-approval';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { RequirePermission } from '@/components/shared/require-permission';
import { Button } from '@/components/shared/ui/button';
import { Capped } from '@/components/shared/ui/capped';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import { Quoted } from '@/components/shared/ui/quoted';
import { BOX_CLASS } from '@/components/shared/ui/section';
import { Loaded } from '@/components/shared/ui/states';
import type { Refusal } from '@/engine/dbt-fix/refusal';
import type { FixRequest } from '@/server/fix/fix-case';

export function RefusalCard({ refusal, request }: { refusal: Refusal; request: FixRequest }): ReactNode {
  const [isOverriding, setIsOverriding] = useState(false);
  return (
    <>
      <div className={BOX_CLASS}>
        <div className="flex items-center gap-2.5 bg-medium-soft py-2 pr-2 pl-3">
          <ShieldBan className="text-medium" />
          <p className="min-w-0 flex-1 font-medium">{refusal.summary}</p>
          <Button needs="approve" onClick={() => setIsOverriding(true)}>
            Override…
          </Button>
        </div>
        <Capped items={refusal.blindSpots} max={5}>
          {(shown) => (
            <ul aria-label="Missing metadata" className="divide-y">
              {shown.map(({ reason, remedy }) => (
                <li key={reason} className="flex gap-2.5 px-3 py-2">
                  <EyeOff className="mt-0.75 text-muted" />
                  <div className="min-w-0">
                    <p>
                      <Quoted text={remedy} />
                    </p>
                    <p className="text-muted">{reason}</p>
                  </div>
                </li>
              ))}
            </ul>
          )}
        </Capped>
      </div>
      <RequirePermission permission="approve" what="Recording the decision">
        <Decision request={request} />
      </RequirePermission>
      {isOverriding && <OverrideDialog request={request} onClose={() => setIsOverriding(false)} />}
    </>
  );
}

function Decision({ request }: { request: FixRequest }): ReactNode {
  const { fixes } = useTRPC();
  const options = fixes.decision.queryOptions(request);
  const decision = useQuery(options);
  const approve = useMutation(fixes.approveDecision.mutationOptions());
  return (
    <Loaded query={decision}>
      {(preview) => (
        <ChangeSetApproval
          preview={preview}
          queryKey={options.queryKey}
          result={approve.data}
          isBusy={approve.isPending}
          onApprove={(consent) => approve.mutate({ ...request, ...consent })}
        />
      )}
    </Loaded>
  );
}

function OverrideDialog({ request, onClose }: { request: FixRequest; onClose(): void }): ReactNode {
  const [reason, setReason] = useState('');
  const override = useMutation(
    useTRPC().fixes.override.mutationOptions({ ...INLINE_ERROR, onSuccess: onClose }),
  );
  return (
    <FormDialog
      title="Write the fix despite the blind spots"
      description="Downstream assets that Lineament cannot see may still break. Your name and reason go into the audit trail, the commit and the pull request."
      onClose={onClose}
      onSubmit={() => override.mutate({ ...request, reason })}
      error={override.error}
      submitLabel="Override"
      isDangerous
      isDisabled={override.isPending}
    >
      <Field label="Reason" required maxLength={2000} value={reason} onChange={setReason} />
    </FormDialog>
  );
}
