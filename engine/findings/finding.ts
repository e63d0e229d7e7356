import { unique } from '@/engine/base/collections';
import type { Severity } from '@/engine/base/severity';
import type { Place } from '@/engine/catalog/place';

export interface Evidence {
  place: Place;
  text: string;
}

/** Why a finding ranks where it does. */
export interface Rank {
  /** Between 0 and 1. Severity sets the band. Personal data comes first, and reach, tier and usage order findings within it. */
  score: number;
  /** How many other assets lie downstream of the places involved. */
  reach: number;
  /** How many of them are charts, dashboards or models. */
  consumers: number;
  tier: string | null;
  usage: number | null;
}

/** A stretch of an expression. It is marked where the other side differs. */
export interface Segment {
  text: string;
  isMarked: boolean;
}

export interface Comparison {
  title: string;
  sides: [left: string, right: string];
  /** A side with no segments has nothing to set against the other. */
  rows: { label: string; cells: [left: Segment[], right: Segment[]] }[];
}

export interface Finding {
  id: string;
  /** The ids that the same cause has under the asset's other URNs, and under each date shard. */
  aliasIds: string[];
  detector: string;
  severity: Severity;
  title: string;
  summary: string;
  remedy: string;
  asset: string;
  columns: string[];
  /** What it covers, which is its columns unless the detector says otherwise. It has got worse when this grows. */
  extent: string[];
  affected: Place[];
  /** Paths from upstream to downstream, made only of edges that exist. */
  proof: Place[][];
  evidence: Evidence[];
  rank: Rank;
  /** The date shards of one table that it stands for, `asset` among them. */
  shards?: string[];
  /** The columns of `asset` by which to count groups, where that can prove the finding. */
  measurable?: { columns: string[]; person: string | null; sensitive?: string };
  /** Derivations that should agree, to be shown side by side. */
  comparisons?: Comparison[];
  /** Plain JSON that the console stores, and hands back to the detector at the next scan. */
  memory?: unknown;
}

export interface NotChecked {
  detector: string;
  reason: string;
  assets: string[];
}

/** The URN of every asset that a finding names, its own first. */
export function assetsNamedBy({ asset, affected, proof, evidence, shards = [] }: Finding): string[] {
  const places = [...affected, ...proof.flat(), ...evidence.map(({ place }) => place)];
  return unique([asset, ...places.map((place) => place.asset), ...shards]);
}
