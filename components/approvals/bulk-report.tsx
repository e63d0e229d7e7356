import { Ban, Check, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, IconButton } from '@/components/shared/ui/button';
import { DisclosureButton } from '@/components/shared/ui/disclosure-button';
import { ScrollBox } from '@/components/shared/ui/scroll-box';
import { count, formatNumber } from '@/engine/base/prose';
import { StatusChip } from './approval-status';

export interface ReportLine {
  id: string;
  title: string;
  summary: string;
  problem: string | null;
}

interface BulkReportProps {
  lines: readonly ReportLine[];
  onShowApproved(): void;
  onClose(): void;
}

/** What became of each proposal of the last approval. */
export function BulkReport({ lines, onShowApproved, onClose }: BulkReportProps): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const refused = lines.filter(({ problem }) => problem !== null);
  const approved = lines.filter(({ problem }) => problem === null);
  return (
    <section aria-label="The last approval" className="shrink-0 border-b">
      <div className="flex h-11 items-center gap-2 pr-4 pl-5">
        <DisclosureButton isOpen={isOpen} onToggle={setIsOpen}>
          <span aria-live="polite" className="font-medium">
            {approved.length > 0 && `Approved ${count(approved.length, 'proposal')}. `}
            {refused.length > 0 && (
              <span className="text-critical">{formatNumber(refused.length)} not approved.</span>
            )}
          </span>
        </DisclosureButton>
        {approved.length > 0 && <Button onClick={onShowApproved}>Follow the writes, or undo</Button>}
        <IconButton label="Close the report" onClick={onClose}>
          <X />
        </IconButton>
      </div>
      {isOpen && (
        <ScrollBox className="max-h-64 px-10 pb-3">
          <ul aria-label="Each proposal" className="space-y-1.5">
            {[...refused, ...approved].map(({ id, title, summary, problem }) => (
              <li key={id} className="flex gap-3">
                {problem ? (
                  <StatusChip label="Refused" tone="critical" icon={Ban} />
                ) : (
                  <StatusChip label="Approved" tone="good" icon={Check} />
                )}
                <p className="min-w-0">
                  {summary} <span className="text-muted">{problem ?? title}</span>
                </p>
              </li>
            ))}
          </ul>
        </ScrollBox>
      )}
    </section>
  );
}
