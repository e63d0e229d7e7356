import { capitalize } from '@/engine/base/prose';
import { DETECTORS } from './index';

export function detectorTitle(name: string): string {
  return DETECTORS.find((detector) => detector.name === name)?.title ?? capitalize(name);
}
