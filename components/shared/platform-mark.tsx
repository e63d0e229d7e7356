import {
  Boxes,
  BrainCircuit,
  ChartColumn,
  Cog,
  LayoutDashboard,
  type LucideIcon,
  Rocket,
  Sigma,
  Table2,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { platformName } from '@/engine/catalog/platforms';
import type { AssetKind } from '@/engine/catalog/types';
import { PLATFORM_LOGOS } from './platform-logos';

const ICONS: Record<AssetKind, LucideIcon> = {
  dataset: Table2,
  job: Cog,
  chart: ChartColumn,
  dashboard: LayoutDashboard,
  metric: Sigma,
  feature: Boxes,
  model: BrainCircuit,
  deployment: Rocket,
};

const TILE_CLASS = 'relative grid size-6 shrink-0 place-items-center rounded-md';

/** The platform's logo, with the kind of any asset but a dataset in its corner. Text beside it names both. */
export function PlatformMark({ platform, kind }: { platform: string; kind: AssetKind }): ReactNode {
  const Icon = ICONS[kind];
  const logo = PLATFORM_LOGOS.get(platform);
  const title = `${platformName(platform)} ${kind}`;
  if (!logo) {
    const background = `oklch(0.6 0.14 ${hueOf(platform)})`;
    return (
      <span title={title} className={`${TILE_CLASS} text-white`} style={{ background }}>
        <Icon />
      </span>
    );
  }
  return (
    // Logos are drawn for white, in either theme.
    <span title={title} className={`${TILE_CLASS} bg-white ring-1 ring-black/10`}>
      <span
        className="size-4 bg-center bg-contain bg-no-repeat"
        style={{ backgroundImage: `url("${logo}")` }}
      />
      {kind !== 'dataset' && (
        <span className="absolute -right-1 -bottom-1 rounded-sm bg-surface p-px text-ink ring-1 ring-line-strong">
          <Icon className="size-2.5!" />
        </span>
      )}
    </span>
  );
}

/** A platform with no logo still has a colour of its own. */
function hueOf(platform: string): number {
  return [...platform].reduce((hash, char) => (hash * 31 + char.charCodeAt(0)) % 360, 7);
}
