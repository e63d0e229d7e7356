import type { Atlas } from '@/engine/views/atlas';

export function describeTable({ catalog }: Atlas, urn: string): { urn: string } | null {
  const asset = catalog.byUrn.get(urn);
  return asset ? { urn: asset.urn } : null;
}
