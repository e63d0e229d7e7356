import { KeyRound } from 'lucide-react';
import Link from 'next/link';
import { parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { useCatalog } from '@/components/shared/catalog-context';
import { LabelChips } from '@/components/shared/label-chips';
import { CappedTable } from '@/components/shared/ui/capped';
import { Section } from '@/components/shared/ui/section';
import { SearchBox } from '@/components/shared/ui/url-input';
import { count, formatNumber, listOf } from '@/engine/base/prose';
import type { AssetDetail } from '@/engine/reports/views/asset-detail';

export function ColumnList({ asset }: { asset: AssetDetail }): ReactNode {
  const { routes } = useCatalog();
  const [filter, setFilter] = useQueryState('column', parseAsString.withDefault(''));
  const { columns, missingColumns } = asset;
  const matching = columns.filter(({ name, labels }) =>
    [name, ...labels.map((label) => label.name)].some((text) =>
      text.toLowerCase().includes(filter.toLowerCase()),
    ),
  );
  const search = (
    <SearchBox
      label="Filter columns"
      placeholder="Filter by name or label"
      className="w-52"
      value={filter}
      onChange={setFilter}
    />
  );
  return (
    <Section title={`Columns (${formatNumber(columns.length)})`} aside={columns.length > 0 && search}>
      {!asset.hasSchema && (
        <p className="mb-2 text-muted">
          The catalog has no schema for it, so only the columns that appear in lineage are listed.
        </p>
      )}
      {missingColumns.length > 0 && (
        <p className="mb-2 text-muted">
          Lineage also mentions {count(missingColumns.length, 'column')} missing from its schema:{' '}
          {listOf(missingColumns)}.
        </p>
      )}
      {matching.length === 0 && columns.length > 0 && <p className="text-muted">No column matches.</p>}
      <CappedTable
        label="Columns"
        header={['Column', 'Type', 'Labels', 'Lineage']}
        items={matching}
        max={100}
      >
        {({ name, type, isKey, description, labels, sources, readers }) => (
          <tr key={name}>
            <td className="w-1/2">
              <Link
                href={routes.lineage({ asset: asset.summary.urn, column: name })}
                prefetch={false}
                className="font-medium hover:underline"
              >
                {name}
              </Link>
              {isKey && <KeyRound role="img" aria-label="Key" className="ml-1.5 inline size-3 text-muted" />}
              {description && (
                <p title={description} className="line-clamp-1 text-muted text-xs">
                  {description}
                </p>
              )}
            </td>
            <td className="min-w-40 text-muted text-xs leading-5">
              <span className="line-clamp-2">{type}</span>
            </td>
            <td>
              <LabelChips labels={labels} />
            </td>
            <td className="whitespace-nowrap text-muted text-xs leading-5">
              {sources + readers === 0 ? 'none' : `${sources} in, ${readers} out`}
            </td>
          </tr>
        )}
      </CappedTable>
    </Section>
  );
}
