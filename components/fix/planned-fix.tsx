import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { downloadFile } from '@/components/ui/download';
import { Notice } from '@/components/ui/notice';
import { Capped } from '@/components/ui/section';
import { count } from '@/engine/util/prose';
import type { FixRequest } from '@/server/fix/fix-case';
import type { PlanView } from '@/server/fix/get-fix';
import { BuildCard } from './build-card';
import { FileDiffView } from './file-diff';
import { LeftoverList } from './leftover-list';

interface PlannedFixProps {
  plan: PlanView;
  request: FixRequest;
  isDemo: boolean;
}

export function PlannedFix({ plan, request, isDemo }: PlannedFixProps): ReactNode {
  const { files, patch, leftovers, notes, branchName } = plan;
  const byHand = leftovers.filter(({ kind }) => kind !== 'unconfirmed');
  const edits =
    files.length === 0 ? 'No file is edited' : `${count(files.length, 'file is', 'files are')} edited`;
  const rest =
    byHand.length > 0 ? `, and ${count(byHand.length, 'thing is', 'things are')} left for people` : '';
  return (
    <>
      <div className="flex items-center justify-between gap-3">
        <p>
          <span className="font-medium">
            {edits}
            {rest}.
          </span>{' '}
          <span className="text-muted">{notes.join(' ')}</span>
        </p>
        {files.length > 0 && (
          <Button onClick={() => downloadFile(`${branchName.replace('/', '-')}.patch`, patch)}>
            <Download /> Patch
          </Button>
        )}
      </div>
      {plan.isBuildable ? (
        <BuildCard plan={plan} request={request} isDemo={isDemo} />
      ) : (
        <Notice tone="medium">
          Not verified. The change itself must be made by hand, so there is nothing to build yet.
        </Notice>
      )}
      <LeftoverList title="Still to be done by hand" leftovers={byHand} />
      <Capped items={files} most={6}>
        {(shown) => shown.map((file) => <FileDiffView key={file.path} file={file} />)}
      </Capped>
      <LeftoverList
        title="To be confirmed by their owners"
        leftovers={leftovers.filter(({ kind }) => kind === 'unconfirmed')}
      />
    </>
  );
}
