'use client';

import { useQuery } from '@tanstack/react-query';
import { Waypoints } from 'lucide-react';
import { parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { FindingLinks } from '@/components/findings/finding-links';
import { TableRisk } from '@/components/measure/warehouse/table-risk';
import { useTRPC } from '@/components/shared/api/trpc';
import { DataHubLink, describeAsset, OutsideLink } from '@/components/shared/asset-link';
import { useCatalog } from '@/components/shared/catalog-context';
import { PageBar, PageBody } from '@/components/shared/page';
import { PlatformMark } from '@/components/shared/platform-mark';
import { ButtonLink } from '@/components/shared/ui/button';
import { CopyUrnButton } from '@/components/shared/ui/copy-button';
import { Notice } from '@/components/shared/ui/notice';
import { Section } from '@/components/shared/ui/section';
import { Loaded } from '@/components/shared/ui/states';
import { count } from '@/engine/base/prose';
import { platformName } from '@/engine/catalog/platforms';
import type { AssetDetail } from '@/engine/reports/views/asset-detail';
import { AssetFacts, Neighbours } from './asset-facts';
import { ColumnList } from './column-list';

export function AssetPage(): ReactNode {
  const { catalogId } = useCatalog();
  const [urn] = useQueryState('urn', parseAsString.withDefault(''));
  const query = useQuery(useTRPC().graph.asset.queryOptions({ catalogId, urn }));
  return (
    <>
      <PageBar title="Asset" actions={query.data && <AssetActions asset={query.data} />} />
      <PageBody>
        <Loaded query={query}>{(asset) => <AssetBody key={asset.summary.urn} asset={asset} />}</Loaded>
      </PageBody>
    </>
  );
}

function AssetActions({ asset: { summary, externalUrl } }: { asset: AssetDetail }): ReactNode {
  const { routes } = useCatalog();
  return (
    <>
      <CopyUrnButton urn={summary.urn} />
      {externalUrl && <OutsideLink href={externalUrl}>Open in {platformName(summary.platform)}</OutsideLink>}
      <DataHubLink urn={summary.urn} />
      <ButtonLink href={routes.lineage({ asset: summary.urn, column: null })} look="primary">
        <Waypoints /> Show lineage
      </ButtonLink>
    </>
  );
}

function AssetBody({ asset }: { asset: AssetDetail }): ReactNode {
  const { summary } = asset;
  return (
    <div className="mx-auto max-w-7xl space-y-6 p-6">
      <div className="space-y-1">
        <h2 className="flex items-center gap-2.5 font-semibold text-xl tracking-tight">
          <PlatformMark {...summary} /> <span className="min-w-0">{summary.name}</span>
        </h2>
        <p className="text-muted">{describeAsset(summary)}</p>
        <p className="text-[15px] leading-6">{sentenceOf(asset)}</p>
      </div>
      {summary.kind === 'dataset' && summary.presence === 'live' && <TableRisk urn={summary.urn} />}
      <div className="grid grid-cols-1 gap-8 xl:grid-cols-[minmax(0,1fr)_22rem]">
        <div className="min-w-0 space-y-6">
          {asset.blindSpots.length > 0 && (
            <Notice tone="medium">
              <strong className="font-semibold">Its lineage may be incomplete.</strong>{' '}
              {asset.blindSpots.join(' ')}
            </Notice>
          )}
          <AssetFindings urn={summary.urn} />
          {asset.description && (
            <details className="rounded-lg border px-3 py-2">
              <summary className="font-semibold">Description</summary>
              <p className="mt-2 whitespace-pre-wrap text-muted">{asset.description}</p>
            </details>
          )}
          {summary.kind === 'dataset' && <ColumnList asset={asset} />}
        </div>
        <div className="min-w-0 space-y-6">
          <AssetFacts asset={asset} />
          <Neighbours title="Reads from" assets={asset.upstream} />
          <Neighbours title="Read by" assets={asset.downstream} />
        </div>
      </div>
    </div>
  );
}

function sentenceOf({ summary: { kind, presence }, columns, upstream, downstream }: AssetDetail): string {
  const sources = upstream.length === 0 ? 'no known asset' : count(upstream.length, 'asset');
  const flow = `It reads from ${sources} and is read by ${downstream.length || 'none'}.`;
  if (presence === 'absent')
    return `This ${kind} appears in lineage, but it was never ingested, so it was not checked. ${flow}`;
  if (presence === 'removed') return `This ${kind} is soft-deleted in DataHub. ${flow}`;
  const personal = columns.filter(({ label }) => label?.meaning === 'personal').length;
  return columns.length === 0
    ? flow
    : `${count(columns.length, 'column')}, ${personal || 'none'} labelled as personal. ${flow}`;
}

function AssetFindings({ urn }: { urn: string }): ReactNode {
  const { catalogId } = useCatalog();
  const query = useQuery(
    useTRPC().findings.list.queryOptions({
      catalogId,
      asset: urn,
      status: ['open', 'regressed', 'backlog', 'dismissed'],
      limit: 500,
    }),
  );
  return (
    <Section title="Findings">
      <Loaded query={query}>
        {({ items }) =>
          items.length > 0 ? (
            <FindingLinks findings={items} />
          ) : (
            <p className="text-muted">No unresolved finding involves it.</p>
          )
        }
      </Loaded>
    </Section>
  );
}
