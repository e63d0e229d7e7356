import type * as z from 'zod';
import { unique } from '@/engine/base/collections';
import type { findingSchema } from './finding-schema';

export type Finding = z.output<typeof findingSchema>;
export type Evidence = Finding['evidence'][number];
export type Rank = Finding['rank'];
export type Comparison = NonNullable<Finding['comparisons']>[number];
export type Segment = Comparison['rows'][number]['cells'][0][number];

export interface NotChecked {
  detector: string;
  reason: string;
  assets: string[];
}

/** The URN of every asset that a finding names, its own first. */
export function assetsNamedBy({ asset, affected, proof, evidence, shards = [] }: Finding): string[] {
  const urns = new Set([asset]);
  for (const places of [affected, ...proof, evidence.map(({ place }) => place)])
    for (const place of places) urns.add(place.asset);
  return unique([...urns, ...shards]);
}
