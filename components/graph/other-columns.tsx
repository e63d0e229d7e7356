import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Capped } from '@/components/shared/ui/capped';
import { Loaded } from '@/components/shared/ui/states';
import type { Card, Row } from '@/engine/reports/views/graph-view';
import { ColumnRow } from './column-row';

const MAX_UNFILTERED_COLUMNS = 10;

/** The rest of an opened card. It lies over its neighbours, so that nothing moves. */
export function OtherColumns({ card, listsLit }: { card: Card; listsLit: boolean }): ReactNode {
  const { catalogId } = useCatalog();
  const [filter, setFilter] = useState('');
  const query = useQuery(useTRPC().graph.asset.queryOptions({ catalogId, urn: card.urn }));
  const lit = new Set(card.rows.map(({ name }) => name));
  const matches = ({ name }: Row): boolean => name.toLowerCase().includes(filter.toLowerCase());
  return (
    <div className="nowheel nopan absolute inset-x-0 top-full mt-1 overflow-hidden rounded-lg border border-line-strong bg-surface shadow-xl">
      {card.columnCount > MAX_UNFILTERED_COLUMNS && (
        <input
          aria-label={`Filter the columns of ${card.name}`}
          placeholder="Filter columns"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
          className="h-7 w-full border-b px-2.5 -outline-offset-2"
        />
      )}
      <div className="max-h-60 overflow-y-auto">
        {listsLit &&
          card.rows
            .filter(matches)
            .map((row) => <ColumnRow key={row.name} asset={card.urn} row={row} isLit />)}
        <Loaded query={query}>
          {({ columns }) => (
            <Capped items={columns.filter((row) => !lit.has(row.name) && matches(row))} max={100}>
              {(rows) =>
                rows.map((row) => <ColumnRow key={row.name} asset={card.urn} row={row} isLit={false} />)
              }
            </Capped>
          )}
        </Loaded>
      </div>
    </div>
  );
}
