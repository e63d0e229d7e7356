import clsx from 'clsx';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { TriageChip } from '@/components/assistant/triage-chip';
import { DueChip } from '@/components/findings/due-chip';
import { InboxStatusChip, SeverityChip } from '@/components/shared/severity-chip';
import { Chip } from '@/components/shared/ui/chip';
import { AssigneeChip } from '@/components/team/assignee';
import type { Triage } from '@/engine/assistant/receipt';
import { capitalize } from '@/engine/base/prose';
import { describeRank } from '@/engine/findings/rank';
import type { FindingItem } from '@/server/core/findings/list-findings';

interface InboxRowProps {
  finding: FindingItem;
  /** The assistant's, if it has been asked. */
  triage: Triage | undefined;
  href: string;
  isCurrent: boolean;
  isSelected: boolean;
  onToggle(): void;
  onFocus(): void;
}

export function InboxRow({
  finding,
  triage,
  href,
  isCurrent,
  isSelected,
  onToggle,
  onFocus,
}: InboxRowProps): ReactNode {
  const [reach = '', ...reasons] = describeRank(finding.rank);
  return (
    <li
      className={clsx(
        'flex items-center border-b',
        isSelected ? 'bg-accent-soft' : 'hover:bg-hover',
        isCurrent && 'shadow-[inset_3px_0_var(--accent)]',
      )}
    >
      <label className="flex self-stretch items-center pr-3 pl-5">
        <input
          type="checkbox"
          aria-label={`Select ${finding.title}`}
          checked={isSelected}
          onChange={onToggle}
          onFocus={onFocus}
        />
      </label>
      <Link
        href={href}
        prefetch={false}
        data-finding={finding.id}
        onFocus={onFocus}
        className="flex min-h-13 min-w-0 flex-1 items-center gap-x-3 gap-y-1 pr-5 max-md:flex-wrap max-md:py-2 -outline-offset-2"
      >
        <SeverityChip severity={finding.severity} />
        <span className="grid min-w-0 flex-1 max-md:basis-full">
          <span className="flex min-w-0 items-center gap-x-2 max-md:flex-wrap">
            <span className="wrap-anywhere font-medium md:truncate">{finding.title}</span>
            {finding.asset.qualifier && finding.title.includes(finding.asset.name) && (
              <span className="truncate text-muted text-xs">{finding.asset.qualifier}</span>
            )}
            {finding.shelf !== 'open' && <InboxStatusChip shelf={finding.shelf} />}
            {finding.isUnconfirmed && <Chip tone="medium">Not rechecked</Chip>}
            <DueChip dueAt={finding.dueAt} />
            {finding.assigneeId && <AssigneeChip id={finding.assigneeId} />}
            {triage && <TriageChip triage={triage} />}
          </span>
          <span className="truncate text-muted text-xs">
            {finding.shelf === 'resolved' && 'Before it was resolved: '}
            {finding.summary.replaceAll('`', '')}
          </span>
        </span>
        <span className="grid w-56 shrink-0 text-right text-xs max-md:hidden">
          <span className="leading-5">{capitalize(reach)}</span>
          <span className="truncate text-muted">{reasons.join(' · ')}</span>
        </span>
      </Link>
    </li>
  );
}
