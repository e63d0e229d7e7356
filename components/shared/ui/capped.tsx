import { type ComponentProps, type ReactNode, useState } from 'react';
import { formatNumber } from '@/engine/base/prose';
import { Button } from './button';
import { BOX_CLASS } from './section';
import { Table } from './table';

const STEP = 100;

interface CappedProps<Item> {
  items: readonly Item[];
  max: number;
  children(shown: readonly Item[]): ReactNode;
}

/** Shows the start of a long list, and says how much more there is. */
export function Capped<Item>({ items, max, children }: CappedProps<Item>): ReactNode {
  const [limit, setLimit] = useState(max);
  const rest = items.length - limit;
  return (
    <>
      {children(items.slice(0, limit))}
      {rest > 0 && (
        <Button look="ghost" className="mt-1" onClick={() => setLimit(limit + STEP)}>
          Show {rest > STEP ? `${STEP} of ` : ''}
          {formatNumber(rest)} more
        </Button>
      )}
    </>
  );
}

interface RowsProps<Item> extends Omit<CappedProps<Item>, 'children'> {
  label?: string;
  children(item: Item, index: number): ReactNode;
}

export function CappedList<Item>({ label, children, ...capped }: RowsProps<Item>): ReactNode {
  return (
    <Capped {...capped}>
      {(shown) => (
        <ul aria-label={label} className={BOX_CLASS}>
          {shown.map(children)}
        </ul>
      )}
    </Capped>
  );
}

type TableProps<Item> = RowsProps<Item> & Omit<ComponentProps<typeof Table>, 'children'>;

export function CappedTable<Item>({ items, max, children, ...table }: TableProps<Item>): ReactNode {
  return (
    <Capped items={items} max={max}>
      {(shown) =>
        shown.length > 0 && (
          <div className={BOX_CLASS}>
            <Table {...table}>{shown.map(children)}</Table>
          </div>
        )
      }
    </Capped>
  );
}
