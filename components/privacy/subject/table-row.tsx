import { Copy, TriangleAlert } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { describeAsset } from '@/components/shared/asset-link';
import { useCatalog } from '@/components/shared/catalog-context';
import { PlatformMark } from '@/components/shared/platform-mark';
import { IconButton } from '@/components/shared/ui/button';
import { Chip } from '@/components/shared/ui/chip';
import { CodeBlock } from '@/components/shared/ui/code-block';
import { useCopy } from '@/components/shared/ui/copy-button';
import { DisclosureButton } from '@/components/shared/ui/disclosure-button';
import { Notice } from '@/components/shared/ui/notice';
import { Facts } from '@/components/shared/ui/section';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import { describeOmitted, type PathPlace } from '@/engine/catalog/long-paths';
import { placeName } from '@/engine/catalog/place-name';
import type { ReachedTable } from '@/engine/subject/plan';
import { STORAGES, type Storage } from '@/engine/subject/storage';

type Assets = ReadonlyMap<string, AssetSummary>;

export function TableRow({ table, assets }: { table: ReachedTable; assets: Assets }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const asset = assets.get(table.asset);
  if (!asset) return null;
  return (
    <li>
      <DisclosureButton
        isOpen={isOpen}
        onToggle={setIsOpen}
        className="w-full flex-wrap px-3 py-2 hover:bg-hover"
      >
        <PlatformMark {...asset} />
        <span className="grid w-57 min-w-0">
          <span className="truncate font-medium leading-4" title={asset.name}>
            {asset.name}
          </span>
          <span className="truncate text-muted text-xs">{describeAsset(asset)}</span>
        </span>
        <span className="wrap-anywhere min-w-48 flex-1">{table.how}</span>
        {table.cautions.length > 0 && (
          <Chip tone="medium" icon={TriangleAlert}>
            Check first
          </Chip>
        )}
        <StorageChip storage={table.storage} />
      </DisclosureButton>
      {isOpen && (
        <div className="space-y-3 border-t p-4">
          {table.cautions.map((caution) => (
            <Notice key={caution} tone="medium">
              {caution}
            </Notice>
          ))}
          <Facts
            facts={[
              ['Path', <Path key="path" via={table.via} assets={assets} />],
              ['Holds', table.columns.join(', ')],
              [STORAGES[table.storage].title, STORAGES[table.storage].advice],
              [
                'To find',
                <Statement key="select" what={`the SELECT for ${asset.name}`} sql={table.select} />,
              ],
              [
                'To erase',
                table.delete && (
                  <Statement key="delete" what={`the DELETE for ${asset.name}`} sql={table.delete} />
                ),
              ],
              ['Parameter', `Bind the person's value to ${table.parameter}.`],
            ]}
          />
        </div>
      )}
    </li>
  );
}

export function StorageChip({ storage }: { storage: Storage }): ReactNode {
  const { title, advice, isCleared } = STORAGES[storage];
  return (
    <Chip tone={isCleared ? 'neutral' : 'accent'} title={advice}>
      {title}
    </Chip>
  );
}

function Path({ via, assets }: { via: readonly PathPlace[]; assets: Assets }): ReactNode {
  const { routes } = useCatalog();
  return (
    <ol className="wrap-anywhere">
      {via.map((place, at) => (
        <li key={at} className="inline">
          {at > 0 && <span className="text-muted"> → </span>}
          {place.omittedBefore && (
            <span className="text-muted">({describeOmitted(place.omittedBefore)}) → </span>
          )}
          <Link href={routes.lineage(place)} prefetch={false} className="hover:underline">
            {placeName(place, assets)}
          </Link>
        </li>
      ))}
    </ol>
  );
}

function Statement({ what, sql }: { what: string; sql: string }): ReactNode {
  const copy = useCopy();
  return (
    <div className="flex items-start gap-1">
      <div className="min-w-0 flex-1">
        <CodeBlock label={what}>{sql}</CodeBlock>
      </div>
      <IconButton label={`Copy ${what}`} onClick={() => copy(sql, what)}>
        <Copy />
      </IconButton>
    </div>
  );
}
