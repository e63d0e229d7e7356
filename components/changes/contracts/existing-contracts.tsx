import { BadgeCheck, CircleAlert, CircleHelp } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Status, StatusChip } from '@/components/approvals/approval-status';
import { BOX_CLASS } from '@/components/shared/ui/section';
import type { Outcome } from '@/engine/catalog/contracts/contract';
import type { ContractView } from '@/server/writeback/contracts/contracts';

const STATUSES: Record<Outcome, Omit<Status, 'meaning'>> = {
  kept: { label: 'Kept', tone: 'good', icon: BadgeCheck },
  broken: { label: 'Broken', tone: 'critical', icon: CircleAlert },
  unknown: { label: 'Not checked', tone: 'medium', icon: CircleHelp },
};

export function ExistingContracts({ standing }: Pick<ContractView, 'standing'>): ReactNode {
  if (standing.length === 0) return null;
  return (
    <ul aria-label="The table’s contracts, at the last scan" className={BOX_CLASS}>
      {standing.map(({ assertion, name, outcome, details }) => (
        <li key={assertion} className="flex gap-3 px-3 py-2.5">
          <StatusChip {...STATUSES[outcome]} />
          <p className="min-w-0 wrap-anywhere">
            <span className="font-medium">The table’s {name}, at the last scan.</span>{' '}
            <span className="text-muted">{details}</span>
          </p>
        </li>
      ))}
    </ul>
  );
}
