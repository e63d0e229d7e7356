import { BadgeCheck, Pencil, ShieldAlert, Users } from 'lucide-react';
import Link from 'next/link';
import { memo, type ReactNode, useState } from 'react';
import { AssetLink } from '@/components/shared/asset-link';
import { useCatalog } from '@/components/shared/catalog-context';
import { LabelChips } from '@/components/shared/label-chips';
import { IconButton } from '@/components/shared/ui/button';
import { Chip } from '@/components/shared/ui/chip';
import { headingsOf } from '@/components/shared/ui/table';
import { groupBy } from '@/engine/base/collections';
import { count, listOf } from '@/engine/base/prose';
import { LABEL_STATE_NAMES } from '@/engine/privacy/data-classes';
import type { RegisterRow } from '@/engine/reports/views/register-view';
import { ClassDialog } from './class-dialog';
import { ClassMark } from './class-mark';

const HEADER = [
  ['Column', 'w-[20%]'],
  ['Class', 'w-[24%]'],
  ['Evidence', 'w-[22%]'],
  ['Label', 'w-[16%]'],
  ['Flows to', 'w-[18%]'],
] as const;

export function RegisterTable({ rows }: { rows: readonly RegisterRow[] }): ReactNode {
  const [reviewed, setReviewed] = useState<RegisterRow | null>(null);
  const tables = [...groupBy(rows, ({ asset }) => asset.urn)];
  return (
    <>
      <table
        aria-label="Personal columns"
        style={headingsOf(HEADER.map(([name]) => name))}
        className="stacking-table w-full table-fixed text-left [&_td]:px-3 [&_td]:py-1.5 [&_td]:align-top [&_th]:px-3"
      >
        <thead className="text-muted text-xs">
          <tr>
            {HEADER.map(([name, width]) => (
              <th key={name} scope="col" className={`py-2 font-medium ${width}`}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        {tables.map(([urn, own]) => (
          <tbody key={urn}>
            {own[0] && <TableHeading asset={own[0].asset} />}
            {own.map((row, at) => (
              <ColumnRow key={`${row.column} ${at}`} row={row} onReview={setReviewed} />
            ))}
          </tbody>
        ))}
      </table>
      {reviewed && <ClassDialog row={reviewed} onClose={() => setReviewed(null)} />}
    </>
  );
}

function TableHeading({ asset }: Pick<RegisterRow, 'asset'>): ReactNode {
  return (
    <tr className="border-t bg-canvas">
      <th scope="rowgroup" colSpan={HEADER.length} className="py-2 font-normal">
        <div className="flex items-center justify-between gap-x-6 max-md:flex-wrap">
          <AssetLink asset={asset} />
          <span
            title={asset.owners.join(', ')}
            className="flex max-w-full md:max-w-[45%] shrink-0 items-center gap-1.5 text-muted"
          >
            <Users className="size-3.5 shrink-0" />
            <span className="truncate">
              {asset.owners.length > 0 ? `Owned by ${listOf(asset.owners, 2)}` : 'No owner'}
              {asset.ownersInheritedAs && ' (inherited)'}
            </span>
          </span>
        </div>
      </th>
    </tr>
  );
}

/** Memoised, since every key that is typed into the search renders the page. */
const ColumnRow = memo(function ColumnRow({
  row,
  onReview,
}: {
  row: RegisterRow;
  onReview(row: RegisterRow): void;
}): ReactNode {
  const { routes } = useCatalog();
  const { tables, consumers, names } = row.flow;
  const reached = [tables > 0 && count(tables, 'table'), consumers > 0 && count(consumers, 'report')].filter(
    Boolean,
  );
  return (
    <tr className="border-t hover:bg-hover/50">
      <th scope="row" className="wrap-anywhere py-1.5 align-top font-mono font-normal text-xs leading-5">
        {row.column}
      </th>
      <td>
        <div className="flex items-start gap-1">
          <div className="flex flex-1 flex-wrap items-center gap-x-2">
            <ClassMark dataClass={row.dataClass} />
            <span title={row.category} className="text-muted text-xs">
              {[row.category !== 'user.unique_id' && row.detail.replace(/^an? /, ''), row.person]
                .filter(Boolean)
                .join(' · ')}
            </span>
          </div>
          <IconButton
            needs="approve"
            className="-my-1"
            label={`Confirm or correct the class of ${row.asset.name}.${row.column}`}
            onClick={() => onReview(row)}
          >
            {row.basis === 'policy' ? <BadgeCheck className="text-good" /> : <Pencil />}
          </IconButton>
        </div>
      </td>
      <td className="wrap-anywhere text-muted">{row.evidence}</td>
      <td>
        {row.labelState === 'labelled' && <LabelChips labels={row.labels} />}
        {row.labelState === 'none' && <span className="text-muted">{LABEL_STATE_NAMES.none}</span>}
        {row.labelState === 'missing' && (
          <Chip icon={ShieldAlert} tone="high">
            {LABEL_STATE_NAMES.missing}
          </Chip>
        )}
      </td>
      <td>
        <Link
          href={routes.lineage({ asset: row.asset.urn, column: row.column })}
          prefetch={false}
          title={names.join('\n') || 'Open its lineage'}
          className={reached.length > 0 ? 'text-accent hover:underline' : 'text-muted hover:underline'}
        >
          {reached.join(', ') || 'No known reader'}
        </Link>
        {row.use === 'queried' && (
          <p className="text-muted text-xs">{count(row.queries ?? 0, 'query', 'queries')} in a month</p>
        )}
        {row.use === 'unread' && <p className="text-medium text-xs">No query in a month</p>}
      </td>
    </tr>
  );
});
