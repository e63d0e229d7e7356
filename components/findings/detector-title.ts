import { capitalize } from '@/engine/base/prose';
import { DETECTORS } from '@/engine/detectors';

export function detectorTitle(name: string): string {
  return DETECTORS.find((detector) => detector.name === name)?.title ?? capitalize(name);
}
