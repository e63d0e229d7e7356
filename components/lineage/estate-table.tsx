import type { ReactNode } from 'react';
import { MarkKey } from '@/components/graph/mosaic';
import { AssetLink } from '@/components/shared/asset-link';
import { Capped } from '@/components/shared/ui/capped';
import { Table } from '@/components/shared/ui/table';
import { toCsv } from '@/engine/reports/csv';
import type { MappedAsset } from '@/server/core/graph/map-estate';
import { ESTATE_COLOURINGS, type EstateColouring } from './estate-colourings';

const SCHEMES = Object.values(ESTATE_COLOURINGS);

/** The map's table twin: every asset with both of its marks, the most urgent by `scheme` first. */
export function EstateTable({
  assets,
  scheme,
}: {
  assets: readonly MappedAsset[];
  scheme: EstateColouring;
}): ReactNode {
  const urgencyOf = (asset: MappedAsset): number => scheme.marks.indexOf(scheme.markOf(asset));
  return (
    <div className="min-h-0 flex-1 overflow-y-auto">
      <Capped items={assets.toSorted((a, b) => urgencyOf(a) - urgencyOf(b))} max={100}>
        {(shown) => (
          <Table label="Assets" header={['Asset', 'Group', ...SCHEMES.map(({ label }) => label)]}>
            {shown.map((asset) => (
              <tr key={asset.urn}>
                <td>
                  <AssetLink asset={asset} />
                </td>
                <td className="text-muted">{asset.folder.join(' / ')}</td>
                {SCHEMES.map(({ label, markOf }) => (
                  <td key={label} className="whitespace-nowrap">
                    <MarkKey mark={markOf(asset)} />
                  </td>
                ))}
              </tr>
            ))}
          </Table>
        )}
      </Capped>
    </div>
  );
}

export function estateCsv(assets: readonly MappedAsset[]): string {
  return toCsv(
    ['asset', 'platform', 'group', 'findings', 'personal_data', 'urn'],
    assets.map((asset) => [
      ...[asset.name, asset.platform, asset.folder.join(' / ')],
      ...SCHEMES.map(({ markOf }) => markOf(asset).name),
      asset.urn,
    ]),
  );
}
