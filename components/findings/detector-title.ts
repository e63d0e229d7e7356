import { DETECTORS } from '@/engine/detectors';
import { capitalize } from '@/engine/util/prose';

export function detectorTitle(name: string): string {
  return DETECTORS.find((detector) => detector.name === name)?.title ?? capitalize(name);
}
