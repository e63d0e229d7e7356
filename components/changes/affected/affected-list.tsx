import { Copy, Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/shared/ui/button';
import { CappedList } from '@/components/shared/ui/capped';
import { useCopy } from '@/components/shared/ui/copy-button';
import { downloadCsv } from '@/components/shared/ui/download';
import { count, formatNumber } from '@/engine/base/prose';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import { MANY_ASSETS } from '@/engine/change/answer';
import {
  type AffectedRow,
  affectedCsv,
  affectedMessage,
  describeGroup,
  filterRows,
  groupRows,
} from '@/engine/reports/affected-list';
import { AffectedFilters } from './affected-filters';
import { AffectedItem } from './affected-item';
import { NO_FILTER, useAffectedFilter } from './use-affected-filter';

export const AFFECTED_LIST_ID = 'affected';
const ROWS_AT_FIRST = 10;

interface AffectedListProps {
  rows: readonly AffectedRow[];
  assets: ReadonlyMap<string, AssetSummary>;
  /** It opens the message. */
  summary: string;
}

/** What a change affects, an asset to a row. The message and the export hold the rows that match. */
export function AffectedList({ rows, assets, summary }: AffectedListProps): ReactNode {
  const copy = useCopy();
  const [filter, update] = useAffectedFilter();
  const matching = filterRows(rows, filter);
  const groups = groupRows(matching, filter.group);
  const share =
    matching.length < rows.length &&
    `${formatNumber(matching.length)} of ${count(rows.length, 'affected asset')}`;
  const message = (): string =>
    [summary, share && `This lists ${share}.`, affectedMessage(groups, filter.group), location.href]
      .filter(Boolean)
      .join('\n\n');

  return (
    <section id={AFFECTED_LIST_ID} aria-label="Affected" className="@container min-w-0 scroll-mt-3">
      <div className="mb-2 flex min-h-7 flex-wrap items-center gap-x-1">
        <h2 className="mr-auto font-semibold">Affected ({formatNumber(rows.length)})</h2>
        {matching.length > 0 && (
          <>
            <Button look="ghost" className="px-2!" onClick={() => copy(message(), 'the list as a message')}>
              <Copy /> Copy a message
            </Button>
            <Button
              look="ghost"
              className="px-2!"
              onClick={() => downloadCsv('affected.csv', affectedCsv(groups))}
            >
              <Download /> Export CSV
            </Button>
          </>
        )}
      </div>
      {rows.length === 0 ? (
        <p className="rounded-lg border px-4 py-3 text-muted">Nothing in the catalog reads it.</p>
      ) : (
        <AffectedFilters rows={rows} />
      )}
      <div role="status">
        {share && (
          <p className="flex items-center gap-2 text-muted">
            Showing {share}. <Button onClick={() => update(NO_FILTER)}>Clear</Button>
          </p>
        )}
      </div>
      {groups.map((group) => (
        <div key={group.title} className="mt-3">
          <h3 className="wrap-anywhere mb-1.5 font-medium text-muted">{describeGroup(group)}</h3>
          <CappedList label={group.title} items={group.rows} max={limitOf(group.rows)}>
            {(row) => (
              <AffectedItem
                key={row.urn}
                row={row}
                assets={assets}
                startsOpen={rows.length < MANY_ASSETS}
                marksFirst={filter.group !== 'order'}
              />
            )}
          </CappedList>
        </div>
      ))}
    </section>
  );
}

/** What fails first is never behind "Show more", unless there are hundreds. */
function limitOf(rows: readonly AffectedRow[]): number {
  return Math.min(200, Math.max(ROWS_AT_FIRST, rows.filter(({ stage }) => stage === 'first').length));
}
