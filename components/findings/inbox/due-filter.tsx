import clsx from 'clsx';
import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/shared/ui/button';
import { Picker } from '@/components/shared/ui/picker';
import { formatNumber } from '@/engine/base/prose';
import { DUE_FILTERS, type DueFilter as Due, SOON_DAYS } from '@/engine/findings/due-dates';
import type { FacetCounts } from '@/server/core/findings/list-findings';
import { useInboxState } from './use-inbox';

const LABELS: Record<Due, string> = { overdue: 'Overdue', soon: `Due within ${SOON_DAYS} days` };

export function DueFilter({ counts = [] }: { counts: FacetCounts['due'] | undefined }): ReactNode {
  const { state, update } = useInboxState();
  return (
    <Picker
      label="Due"
      options={DUE_FILTERS.map((value) => ({
        value,
        label: LABELS[value],
        note: formatNumber(counts.find((one) => one.value === value)?.count ?? 0),
      }))}
      chosen={state.due ? [state.due] : []}
      onPick={(value) =>
        update({ due: DUE_FILTERS.find((due) => due === value && due !== state.due) ?? null })
      }
    >
      <Button look="ghost" className={clsx('px-2!', state.due && 'bg-accent-soft text-accent!')}>
        {state.due ? LABELS[state.due] : 'Due'}
        <ChevronDown className="size-3" />
      </Button>
    </Picker>
  );
}
