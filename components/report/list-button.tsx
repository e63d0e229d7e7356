import type { ReactNode } from 'react';
import { formatNumber } from '@/engine/base/prose';
import type { ListChoice } from '@/engine/reports/period/select-lines';
import { useListChoice } from './use-report-url';

interface ListButtonProps {
  choice: ListChoice;
  className?: string;
  children: ReactNode;
}

const LINK_CLASS =
  'text-left underline decoration-line-strong underline-offset-2 hover:text-accent print:no-underline';

/** Opens the list behind a figure. */
export function ListButton({ choice, className = LINK_CLASS, children }: ListButtonProps): ReactNode {
  const [, open] = useListChoice();
  return (
    <button type="button" aria-haspopup="dialog" className={className} onClick={() => open(choice)}>
      {children}
    </button>
  );
}

/** A count in a table. A zero has no list to open. */
export function Count({ amount, choice }: { amount: number; choice: ListChoice }): ReactNode {
  if (amount === 0) return <span className="inline-block min-w-6 text-muted">0</span>;
  return (
    <ListButton choice={choice} className={`${LINK_CLASS} min-w-6 tabular-nums`}>
      {formatNumber(amount)}
    </ListButton>
  );
}
