import { capitalize } from '@/engine/base/prose';
import { platformName } from '@/engine/catalog/platforms';
import { detectorTitle } from '@/engine/detectors/detector-title';
import { type Facet, NO_VALUE } from '@/engine/findings/inbox';

export function facetLabel(facet: Facet | 'status', value: string): string {
  if (value === NO_VALUE) return `No ${facet}`;
  if (facet === 'detector') return detectorTitle(value);
  if (facet === 'platform') return platformName(value);
  return facet === 'severity' || facet === 'status' ? capitalize(value) : value;
}
