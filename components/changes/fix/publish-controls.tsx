import { useMutation } from '@tanstack/react-query';
import { GitBranch, GitPullRequest } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { OutsideLink } from '@/components/shared/asset-link';
import { Button } from '@/components/shared/ui/button';
import { INPUT_CLASS } from '@/components/shared/ui/field';
import { ErrorNotice } from '@/components/shared/ui/notice';
import type { Branch } from '@/server/fix/branch';

interface PublishControlsProps {
  catalogId: string;
  buildId: number;
  suggestedName: string;
  branch?: Branch;
  pullRequest?: string;
}

export function PublishControls({
  catalogId,
  buildId,
  suggestedName,
  branch,
  pullRequest,
}: PublishControlsProps): ReactNode {
  const [name, setName] = useState(suggestedName);
  const publish = useMutation(useTRPC().fixes.publish.mutationOptions(INLINE_ERROR));
  const send = (opensPullRequest: boolean): void =>
    publish.mutate({ catalogId, buildId, branch: branch?.name ?? name, opensPullRequest });
  return (
    <div className="space-y-2 py-2 pr-2 pl-3">
      <div className="flex items-center gap-2">
        <GitBranch className="text-muted" />
        {branch ? (
          <p className="min-w-0 flex-1 truncate pl-0.5">
            Committed on <span className="font-mono text-xs">{branch.name}</span>
          </p>
        ) : (
          <>
            <input
              aria-label="Branch"
              className={`${INPUT_CLASS} h-7! min-w-0 font-mono text-xs`}
              value={name}
              onChange={({ target }) => setName(target.value)}
            />
            <Button needs="approve" disabled={publish.isPending} onClick={() => send(false)}>
              Create branch
            </Button>
          </>
        )}
        {pullRequest ? (
          <OutsideLink href={pullRequest}>View pull request</OutsideLink>
        ) : (
          <Button look="primary" needs="approve" disabled={publish.isPending} onClick={() => send(true)}>
            <GitPullRequest /> Open pull request
          </Button>
        )}
      </div>
      <ErrorNotice error={publish.error} />
    </div>
  );
}
