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

/** Near each platform's own colour, so that it is recognised at a glance. */
const HUES = new Map(
  Object.entries({
    postgres: 260,
    snowflake: 220,
    bigquery: 255,
    s3: 150,
    dbt: 35,
    spark: 50,
    looker: 305,
    powerbi: 85,
    tableau: 5,
    databricks: 25,
  }),
);

function hueOf(platform: string): number {
  return (
    HUES.get(platform) ?? [...platform].reduce((hash, char) => (hash * 31 + char.charCodeAt(0)) % 360, 7)
  );
}

/** The asset's kind as an icon, in its platform's colour. Text beside it names both. */
export function PlatformMark({ platform, kind }: { platform: string; kind: AssetKind }): ReactNode {
  const Icon = ICONS[kind];
  const hue = hueOf(platform);
  return (
    <span
      title={`${platformName(platform)} ${kind}`}
      className="grid size-6 shrink-0 place-items-center rounded-md text-white"
      style={{ background: `oklch(0.6 0.14 ${hue})` }}
    >
      <Icon />
    </span>
  );
}
