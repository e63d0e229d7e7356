import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { LeftoverList } from '@/components/catalogs/dbt-project/leftover-list';
import { Button } from '@/components/shared/ui/button';
import { Capped } from '@/components/shared/ui/capped';
import { downloadFile } from '@/components/shared/ui/download';
import { FileDiffView } from '@/components/shared/ui/file-diff';
import { Notice } from '@/components/shared/ui/notice';
import { count } from '@/engine/base/prose';
import type { FixRequest } from '@/server/fix/fix-case';
import type { PlanView } from '@/server/fix/get-fix';
import { BuildCard } from './build-card';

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
    byHand.length > 0 ? `, and ${count(byHand.length, 'thing is', 'things are')} left to do by hand` : '';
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
      <Capped items={files} max={6}>
        {(shown) => shown.map((file) => <FileDiffView key={file.path} file={file} />)}
      </Capped>
      <LeftoverList
        title="To be confirmed by their owners"
        leftovers={leftovers.filter(({ kind }) => kind === 'unconfirmed')}
      />
    </>
  );
}
