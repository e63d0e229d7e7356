import type { ReactNode } from 'react';
import { AssetLink } from '@/components/shared/asset-link';
import { LabelChips } from '@/components/shared/label-chips';
import { CappedList } from '@/components/shared/ui/capped';
import { Chip } from '@/components/shared/ui/chip';
import { Facts, Section } from '@/components/shared/ui/section';
import { formatTime } from '@/components/shared/ui/time';
import { capitalize, count, formatNumber } from '@/engine/base/prose';
import { factsOf } from '@/engine/catalog/aspects/urn';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import { platformName } from '@/engine/catalog/platforms';
import type { AssetDetail } from '@/engine/reports/views/asset-detail';

export function AssetFacts({ asset }: { asset: AssetDetail }): ReactNode {
  const aliases = asset.summary.aliases
    .map(factsOf)
    .map(({ platform, name }) => `${platformName(platform)} ${name}`);
  const replacement = asset.deprecation?.replacement;
  return (
    <Section title="About">
      <Facts
        facts={[
          ['Owners', <Owners key="owners" asset={asset} />],
          ['Labels', asset.labels.length > 0 && <LabelChips labels={asset.labels} />],
          ['Deprecated', asset.deprecation && (asset.deprecation.note ?? 'Yes')],
          ['Use instead', replacement && <AssetLink key="replacement" asset={replacement} />],
          ['Type', asset.subtype ?? capitalize(asset.summary.kind)],
          ['Domain', asset.domains.join(', ')],
          ['Environment', asset.environment],
          ['Usage', asset.usage !== null && count(asset.usage, 'recent use')],
          ['Data changed', asset.changedAt && formatTime(asset.changedAt)],
          ['Freshness', asset.freshness],
          ['Full name', asset.qualifiedName],
          ['Also known as', aliases.join(', ')],
          ...asset.properties.map(({ name, text }) => [name, text] as const),
        ]}
      />
    </Section>
  );
}

function Owners({ asset: { owners, inheritedOwners, summary } }: { asset: AssetDetail }): ReactNode {
  const inherited = inheritedOwners.filter(({ urn }) => !owners.some((owner) => owner.urn === urn));
  if (owners.length + inherited.length === 0) return <Chip tone="medium">Nobody</Chip>;
  return (
    <span className="flex flex-wrap gap-1">
      {[...owners, ...inherited].map((owner) => {
        const isGone = owner.standing === 'removed' || owner.standing === 'suspended';
        return (
          <Chip key={owner.urn} tone={isGone ? 'medium' : 'neutral'}>
            {owner.name}
            {inherited.includes(owner) && !owner.standsInAs && ' (inherited)'}
            {isGone && ` (${owner.standing})`}
          </Chip>
        );
      })}
      {summary.ownersInheritedAs && (
        <span className="text-muted">Inherited, as {summary.ownersInheritedAs}</span>
      )}
    </span>
  );
}

export function Neighbours({ title, assets }: { title: string; assets: readonly AssetSummary[] }): ReactNode {
  return (
    <Section title={`${title} (${formatNumber(assets.length)})`}>
      {assets.length === 0 ? (
        <p className="text-muted">The catalog records none.</p>
      ) : (
        <CappedList items={assets} max={6}>
          {(asset) => (
            <li key={asset.urn} className="px-3 py-2">
              <AssetLink asset={asset} />
            </li>
          )}
        </CappedList>
      )}
    </Section>
  );
}
