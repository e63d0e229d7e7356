'use client';

import { useQuery } from '@tanstack/react-query';
import { ChevronDown, ChevronRight, ChevronUp } from 'lucide-react';
import Link from 'next/link';
import { useParams, useRouter } from 'next/navigation';
import { type ReactNode, startTransition, useOptimistic, useRef } from 'react';
import { DueDateButton } from '@/components/findings/due-date-button';
import { useInboxFindings, useInboxState } from '@/components/findings/inbox/use-inbox';
import { useTriage } from '@/components/findings/use-triage';
import { useTRPC } from '@/components/shared/api/trpc';
import { DataHubLink } from '@/components/shared/asset-link';
import { useCatalog } from '@/components/shared/catalog-context';
import { PageBar, PageBody } from '@/components/shared/page';
import { IconButton } from '@/components/shared/ui/button';
import { CopyUrnButton } from '@/components/shared/ui/copy-button';
import { Loaded } from '@/components/shared/ui/states';
import { useShortcut } from '@/components/shared/ui/use-shortcut';
import { useAssignment } from '@/components/team/assignee';
import { detectorTitle } from '@/engine/detectors/detector-title';
import type { FindingView } from '@/server/core/findings/get-finding';
import { FindingBody } from './finding-body';

export function FindingPage(): ReactNode {
  // A step shows at once, so that the next key acts on the finding that was stepped to.
  const [findingId, setFindingId] = useOptimistic(useParams<{ findingId: string }>().findingId);
  const { catalogId, routes } = useCatalog();
  const router = useRouter();
  const { search } = useInboxState();
  const inbox = routes.inbox(search);
  const { items } = useInboxFindings();
  const query = useQuery(useTRPC().findings.get.queryOptions({ catalogId, id: findingId }));
  const view = query.data;
  const listed = items.filter(({ id }) => id === findingId);
  const triage = useTriage(
    view ? (view.dismissal?.cause ? [] : [{ id: findingId, shelf: view.shelf }]) : listed,
  );
  const stepTo = (id: string): void =>
    startTransition(() => {
      setFindingId(id);
      router.push(routes.finding(id, search));
    });
  useShortcut('u', () => router.push(inbox));

  return (
    <>
      <PageBar actions={view && <FindingActions view={view}>{triage}</FindingActions>}>
        <div className="flex min-w-0 items-center gap-1.5">
          <Link href={inbox} className="text-muted hover:text-ink">
            Inbox
          </Link>
          <ChevronRight className="text-muted" />
          <h1 className="truncate font-semibold">
            {query.data ? detectorTitle(query.data.finding.detector) : 'Finding'}
          </h1>
        </div>
        <Stepper id={findingId} onStep={stepTo} />
      </PageBar>
      <PageBody>
        <Loaded query={query}>{(view) => <FindingBody key={view.finding.id} view={view} />}</Loaded>
      </PageBody>
    </>
  );
}

function FindingActions({
  view: { finding, assigneeId, shelf, dueAt },
  children,
}: {
  view: FindingView;
  children: ReactNode;
}): ReactNode {
  const assignment = useAssignment([{ id: finding.id, assigneeId }]);
  return (
    <>
      <CopyUrnButton urn={finding.asset} />
      <DataHubLink urn={finding.asset} />
      {assignment}
      <DueDateButton findings={[{ id: finding.id, shelf, dueAt }]} />
      {children}
    </>
  );
}

/** Steps through the inbox as it was filtered. */
function Stepper({ id, onStep }: { id: string; onStep(id: string): void }): ReactNode {
  const { items, query } = useInboxFindings();
  const index = items.findIndex((item) => item.id === id);
  // A finding leaves the list when it is dismissed, and the next one takes its place.
  const lastIndex = useRef(0);
  if (index !== -1) lastIndex.current = index;
  const previous = items[lastIndex.current - 1];
  const next = items[index === -1 ? lastIndex.current : index + 1];

  const go = (target: { id: string } | undefined): void => {
    if (query.hasNextPage && target === items.at(-1)) void query.fetchNextPage();
    if (target) onStep(target.id);
  };
  useShortcut('k', () => go(previous));
  useShortcut('j', () => go(next));
  return (
    <div className="flex">
      <IconButton label="Previous finding" disabled={!previous} onClick={() => go(previous)}>
        <ChevronUp />
      </IconButton>
      <IconButton label="Next finding" disabled={!next} onClick={() => go(next)}>
        <ChevronDown />
      </IconButton>
    </div>
  );
}
