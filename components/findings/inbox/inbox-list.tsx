import { useQuery } from '@tanstack/react-query';
import { Fragment, type ReactNode, useEffect, useRef, useState } from 'react';
import { TriageSelected } from '@/components/assistant/triage-selected';
import { DueDateButton } from '@/components/findings/due-date-button';
import { useTriage } from '@/components/findings/use-triage';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { PageBody } from '@/components/shared/page';
import { Button } from '@/components/shared/ui/button';
import { useShortcut } from '@/components/shared/ui/use-shortcut';
import { useAssignment } from '@/components/team/assignee';
import { count, formatNumber } from '@/engine/base/prose';
import type { FindingItem, FindingPage } from '@/server/core/findings/list-findings';
import { facetLabel } from './facet-label';
import { InboxRow } from './inbox-row';
import { useCursor } from './use-cursor';
import { useInboxState } from './use-inbox';

interface InboxListProps extends Pick<FindingPage, 'items' | 'total' | 'groups'> {
  onLoadMore?(): void;
}

export function InboxList({ items, total, groups, onLoadMore }: InboxListProps): ReactNode {
  const { catalogId, routes } = useCatalog();
  const triages = useQuery(useTRPC().assistant.triages.queryOptions({ catalogId })).data;
  const { state, search } = useInboxState();
  const list = useRef<HTMLUListElement>(null);
  const [position, setPosition] = useCursor(items);
  const [selectedIds, setSelectedIds] = useState<ReadonlySet<string>>(new Set());
  const current = items[position];
  const selected = items.filter(({ id }) => selectedIds.has(id));

  const moveTo = (index: number): void => {
    if (index >= items.length - 1) onLoadMore?.();
    list.current
      ?.querySelectorAll<HTMLElement>('[data-finding]')
      [Math.max(0, Math.min(index, items.length - 1))]?.focus();
  };
  const toggle = ({ id }: FindingItem): void => {
    const next = new Set(selectedIds);
    if (!next.delete(id)) next.add(id);
    setSelectedIds(next);
  };
  const targets = selected.length > 0 || !current ? selected : [current];
  const triage = useTriage(targets, (decided) => {
    const done = new Set(decided);
    setSelectedIds((ids) => new Set([...ids].filter((id) => !done.has(id))));
  });
  const assignment = useAssignment(targets);
  useShortcut('j', () => moveTo(position + 1));
  useShortcut('k', () => moveTo(position - 1));
  useShortcut('x', () => current && toggle(current));
  useShortcut('escape', () => setSelectedIds(new Set()));
  useFocusOnCurrent(current?.id, () => moveTo(position));

  return (
    <>
      <div className="flex min-h-10 shrink-0 flex-wrap items-center gap-2 border-b bg-canvas px-5 py-1">
        <input
          type="checkbox"
          aria-label="Select all that are shown"
          className="mr-1"
          checked={selected.length === items.length}
          onChange={({ target }) => setSelectedIds(new Set(target.checked ? items.map(({ id }) => id) : []))}
        />
        <p aria-live="polite" className="mr-2 text-muted">
          {selected.length > 0
            ? `${formatNumber(selected.length)} selected`
            : `${count(total, 'finding')}, most urgent first`}
        </p>
        {selected.length > 0 && assignment}
        <DueDateButton findings={selected} />
        {selected.length > 0 && triage}
        <TriageSelected ids={selected.map(({ id }) => id)} />
        <p className="ml-auto text-muted text-xs max-md:hidden">Why it ranks here</p>
      </div>
      <PageBody>
        <ul ref={list} aria-label="Findings">
          {items.map((finding, index) => (
            <Fragment key={finding.id}>
              {state.group && finding.group !== null && finding.group !== items[index - 1]?.group && (
                <li className="flex gap-2 border-b bg-canvas px-5 py-1.5">
                  <h2 className="font-semibold">{facetLabel(state.group, finding.group)}</h2>
                  <span className="text-muted">
                    {groups.find(({ name }) => name === finding.group)?.count}
                  </span>
                </li>
              )}
              <InboxRow
                finding={finding}
                triage={triages?.[finding.id]}
                href={routes.finding(finding.id, search)}
                isCurrent={index === position}
                isSelected={selectedIds.has(finding.id)}
                onToggle={() => toggle(finding)}
                onFocus={() => setPosition(index)}
              />
            </Fragment>
          ))}
        </ul>
        {onLoadMore && (
          <div className="p-4 text-center">
            <Button onClick={onLoadMore}>
              Show more of the {formatNumber(total - items.length)} that are left
            </Button>
          </div>
        )}
      </PageBody>
    </>
  );
}

/** Focus falls to the body when its row is removed or its page is left. This puts it on the current row. */
function useFocusOnCurrent(currentId: string | undefined, refocus: () => void): void {
  useEffect(() => {
    if (currentId !== undefined && document.activeElement === document.body) refocus();
  });
}
