import type { ComponentProps, ReactNode } from 'react';
import { Table } from '@/components/shared/ui/table';

/** It does not clip its rows, so they can run over several sheets of paper. */
export function ReportTable(props: ComponentProps<typeof Table>): ReactNode {
  return (
    <div className="overflow-hidden rounded-lg border print:overflow-visible print:rounded-none print:border-x-0 print:border-t-0 print:[&_td]:py-1! print:[&_th]:py-1!">
      <Table {...props} />
    </div>
  );
}

export function Note({ children }: { children: ReactNode }): ReactNode {
  return <p className="mt-2 text-muted first:mt-0">{children}</p>;
}

/** Parts of a whole, side by side. The figures beside it say the same. */
export function ShareBar({
  whole,
  parts,
}: {
  whole: number;
  parts: readonly [amount: number, color: string][];
}): ReactNode {
  return (
    <span
      aria-hidden
      className="mt-1.5 flex h-2 w-36 shrink-0 overflow-hidden rounded-full bg-hover max-md:w-20 print:mt-1 print:w-24"
    >
      {parts.map(([amount, background]) => (
        <span key={background} style={{ width: `${(100 * amount) / (whole || 1)}%`, background }} />
      ))}
    </span>
  );
}
