import clsx from 'clsx';
import { ArrowUpRight } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { useCatalog } from '@/components/shared/catalog-context';
import { SeverityChip } from '@/components/shared/severity-chip';
import { buttonClass } from '@/components/shared/ui/button';
import { DisclosureButton } from '@/components/shared/ui/disclosure-button';
import { Notice } from '@/components/shared/ui/notice';
import { countChanges, type Draft } from './proposals/draft';
import { PrivilegeNotice } from './proposals/privilege-notice';
import { ApproveButton, TrackRecordNote } from './proposals/proposal-controls';
import { ProposalDetails } from './proposals/proposal-details';
import type { QueueItem } from './use-queue';

interface QueueRowProps {
  item: QueueItem;
  /** Why its last approval was refused. */
  problem: string | null;
  isBusy: boolean;
  isSelected: boolean;
  onSelect(isOn: boolean): void;
  onChange(draft: Draft): void;
  onApprove(): void;
}

export function QueueRow({
  item,
  problem,
  isBusy,
  isSelected,
  onSelect,
  onChange,
  onApprove,
}: QueueRowProps): ReactNode {
  const { routes } = useCatalog();
  const { preview, draft, isCurrent } = item;
  const [choice, setChoice] = useState<boolean | null>(null);
  const isOpen = choice ?? problem !== null;
  const isReady = countChanges(preview, draft) > 0;
  return (
    <li data-proposal={preview.id} className="border-b">
      <div
        className={clsx(
          'flex min-h-13 items-center gap-x-3 gap-y-1 pr-4 max-md:flex-wrap max-md:justify-end max-md:py-2',
          isSelected && isReady ? 'bg-accent-soft' : 'hover:bg-hover',
        )}
      >
        <label className="flex items-center self-stretch pl-5">
          <input
            type="checkbox"
            aria-label={`Select ${preview.summary}`}
            disabled={!isReady}
            checked={isSelected && isReady}
            onChange={({ target }) => onSelect(target.checked)}
          />
        </label>
        <DisclosureButton isOpen={isOpen} onToggle={setChoice} className="max-md:basis-4/5 max-md:flex-wrap">
          <SeverityChip severity={preview.severity} />
          <span className="ml-1 grid min-w-0 max-md:basis-full">
            <span title={preview.summary} className="wrap-anywhere font-medium md:truncate">
              {preview.summary}
            </span>
            <span className="truncate text-muted text-xs">{preview.title}</span>
          </span>
        </DisclosureButton>
        <TrackRecordNote preview={preview} />
        <Link
          href={routes.finding(preview.id)}
          prefetch={false}
          aria-label={`Proof of ${preview.title}`}
          className={buttonClass('ghost')}
        >
          <span className="max-xl:hidden">Proof</span> <ArrowUpRight />
        </Link>
        <ApproveButton
          {...{ preview, draft, onApprove }}
          isBusy={isBusy || !isCurrent}
          onOpen={() => setChoice(true)}
        />
      </div>
      {problem && (
        <div className="mx-4 mb-2 md:ml-12">
          <Notice tone="medium">{problem}</Notice>
        </div>
      )}
      <PrivilegeNotice
        steps={preview.steps}
        draft={draft}
        onChange={onChange}
        className="mx-4 mb-2 md:ml-12"
      />
      {isOpen && (
        <div className="mx-4 mt-1 mb-4 md:ml-12 overflow-hidden rounded-lg border">
          <ProposalDetails preview={preview} draft={draft} onChange={onChange} />
        </div>
      )}
    </li>
  );
}
