import { ExternalLink } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { entityTypeOf } from '@/engine/catalog/aspects/urn';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import { platformName } from '@/engine/catalog/platforms';
import { useCatalog } from './catalog-context';
import { PlatformMark } from './platform-mark';
import { buttonClass } from './ui/button';

const PRESENCE_NOTES = { live: null, removed: 'deleted', absent: 'not ingested' };

/** "Snowflake + dbt · ORDER_ENTRY_DB / ANALYTICS". */
export function describeAsset({ platforms, location, presence }: AssetSummary): string {
  return [platforms.map(platformName).join(' + '), PRESENCE_NOTES[presence], location]
    .filter(Boolean)
    .join(' · ');
}

export function AssetLink({ asset }: { asset: AssetSummary }): ReactNode {
  const { routes } = useCatalog();
  return (
    <Link
      href={routes.asset(asset.urn)}
      prefetch={false}
      title={describeAsset(asset)}
      className="group flex min-w-0 items-center gap-2"
    >
      <PlatformMark {...asset} />
      <span className="grid min-w-0">
        <span className="wrap-anywhere md:truncate font-medium leading-4 group-hover:underline">
          {asset.name}
        </span>
        <span className="truncate text-muted text-xs">{describeAsset(asset)}</span>
      </span>
    </Link>
  );
}

/** The first segment of each entity's page in DataHub's UI. Deployments have no page. */
const DATAHUB_PATHS = new Map<string | null, string>(
  Object.entries({
    dataset: 'dataset',
    dataJob: 'tasks',
    chart: 'chart',
    dashboard: 'dashboard',
    mlFeature: 'features',
    mlPrimaryKey: 'mlPrimaryKeys',
    mlModel: 'mlModels',
  }),
);

/** Nothing when the catalog's web address is unknown. */
export function DataHubLink({ urn }: { urn: string }): ReactNode {
  const { webUrl } = useCatalog().catalog;
  const path = DATAHUB_PATHS.get(entityTypeOf(urn));
  if (!webUrl || !path) return null;
  return <OutsideLink href={`${webUrl}/${path}/${encodeURIComponent(urn)}`}>Open in DataHub</OutsideLink>;
}

export function OutsideLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <a href={href} target="_blank" rel="noreferrer" className={buttonClass()}>
      <ExternalLink /> {children}
    </a>
  );
}
