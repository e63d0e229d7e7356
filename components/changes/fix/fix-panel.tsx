import { useQuery } from '@tanstack/react-query';
import { FolderGit2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ProjectDialog } from '@/components/catalogs/dbt-project/project-dialog';
import { useTRPC } from '@/components/shared/api/trpc';
import { Button } from '@/components/shared/ui/button';
import { Notice } from '@/components/shared/ui/notice';
import { Section } from '@/components/shared/ui/section';
import { Loaded } from '@/components/shared/ui/states';
import { count } from '@/engine/base/prose';
import type { ChangeReview } from '@/engine/change/review';
import { isFixable } from '@/engine/dbt-fix/plan';
import type { FixRequest } from '@/server/fix/fix-case';
import type { FixView } from '@/server/fix/get-fix';
import { PlannedFix } from './planned-fix';
import { RefusalCard } from './refusal-card';

/** The fix for a reviewed change, or the refusal to write one. Both are judged by the last scan. */
export function FixPanel({ catalogId, review }: { catalogId: string; review: ChangeReview }): ReactNode {
  const { subject, change } = review;
  const request = { catalogId, asset: subject.asset, column: subject.column ?? '', change };
  if (change.kind === 'add') return null;
  if (isFixable(change)) return <Fix key={JSON.stringify(request)} request={request} />;
  return (
    <Section title="Fix">
      <Notice>
        Lineament cannot write a fix when a column changes its meaning. The owners of the affected assets must
        decide what those should now compute.
      </Notice>
    </Section>
  );
}

function Fix({ request }: { request: FixRequest }): ReactNode {
  const query = useQuery(useTRPC().fixes.get.queryOptions(request));
  const [isRegistering, setIsRegistering] = useState(false);
  const project = query.data?.project ?? null;
  const register = (): void => setIsRegistering(true);
  const aside = project && query.data?.state !== 'refused' && (
    <Button look="ghost" needs="administer" title={project.folder} onClick={register}>
      <FolderGit2 /> {project.isBuiltIn ? "The demo's dbt project" : project.folder.split(/[\\/]/).at(-1)}
    </Button>
  );
  return (
    <Section title="Fix" aside={aside}>
      <Loaded query={query}>
        {(view) => (
          <div className="space-y-3">
            {view.override && (
              <Notice tone="medium">
                Written despite {count(view.override.blindSpots.length, 'blind spot')}, so it may be
                incomplete. Overridden by {view.override.by}: {view.override.reason}
              </Notice>
            )}
            <FixState view={view} request={request} onRegister={register} />
          </div>
        )}
      </Loaded>
      {isRegistering && (
        <ProjectDialog
          catalogId={request.catalogId}
          project={project}
          onClose={() => setIsRegistering(false)}
        />
      )}
    </Section>
  );
}

function FixState({
  view,
  request,
  onRegister,
}: {
  view: FixView;
  request: FixRequest;
  onRegister(): void;
}): ReactNode {
  switch (view.state) {
    case 'refused':
      return <RefusalCard refusal={view.refusal} request={request} />;
    case 'no-project':
      return (
        <Notice
          action={
            <Button look="primary" needs="administer" onClick={onRegister}>
              <FolderGit2 /> Register a dbt project
            </Button>
          }
        >
          Register the dbt project that builds these tables, and Lineament can write the fix and test it with
          dbt build.
        </Notice>
      );
    case 'unplanned':
      return <Notice tone="medium">No fix can be written. {view.reason}</Notice>;
    case 'planned':
      return <PlannedFix plan={view.plan} request={request} isDemo={Boolean(view.project?.isBuiltIn)} />;
  }
}
