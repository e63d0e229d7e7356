import type { ReactNode } from 'react';
import { Button } from '@/components/shared/ui/button';
import { Notice } from '@/components/shared/ui/notice';
import { unique } from '@/engine/base/collections';
import { listOf } from '@/engine/base/prose';
import { countChanges, type Draft, isTicked, type StepView, withTicks } from './draft';

interface PrivilegeNoticeProps {
  steps: StepView[];
  draft: Draft;
  onChange(draft: Draft): void;
  className: string;
}

/** Says before an approval which of its ticked changes the token may not make. */
export function PrivilegeNotice({ steps, draft, onChange, className }: PrivilegeNoticeProps): ReactNode {
  const refused = steps.filter((step) => isTicked(step, draft) && step.missingPrivileges.length > 0);
  if (refused.length === 0) return null;
  const total = countChanges({ steps }, draft);
  const missing = unique(refused.flatMap(({ missingPrivileges }) => missingPrivileges));
  const all = total === 1 ? 'this change' : 'these changes';
  const isPart = refused.length < total;
  const leaveOut = (
    <Button onClick={() => onChange(withTicks(draft, refused, false))}>
      Leave {refused.length === 1 ? 'it' : 'them'} out
    </Button>
  );
  return (
    <div className={className}>
      <Notice tone="medium" action={isPart && leaveOut}>
        DataHub will probably refuse {isPart ? `${refused.length} of these ${total} changes` : all}. The
        token's user needs {listOf(missing, missing.length)}.
      </Notice>
    </div>
  );
}
