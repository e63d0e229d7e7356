import { truncate } from '@/engine/base/prose';
import { mention } from '@/engine/catalog/asset-summary';
import type { RenameClue } from '@/engine/change/diff-schema';
import type { Drift } from './find-drifts';
import type { PreviousColumn } from './previous-column';

export interface DriftWording {
  title: string;
  /** The change as a sentence, without its full stop. */
  sentence: string;
  evidence: string;
  /** Equal while the harm is the same, so that an accepted drift reopens when it goes further. */
  extent: string;
}

const CLUES: Record<RenameClue, string> = {
  spelling: 'is the same name spelled differently',
  source: 'has the same source',
  description: 'has the same description',
  position: 'has the same place and type',
};

function typeOf({ nativeType, type }: Pick<PreviousColumn, 'nativeType' | 'type'>): string {
  return truncate(nativeType ?? type, 60);
}

export function describeDrift(drift: Drift): DriftWording {
  const { asset, former } = drift;
  const { name } = former;
  const had = `Its schema had ${name}${former.nativeType ? ` (${typeOf(former)})` : ''}, and has it no longer.`;
  const extent = `the loss of ${name}`;
  if (drift.kind === 'dropped') {
    const sentence = `${name} was dropped from ${mention(asset)}`;
    return { title: `${asset.name}.${name} was dropped`, sentence, evidence: had, extent };
  }
  const { column } = drift;
  if (drift.kind === 'renamed') {
    return {
      title: `${asset.name}.${name} looks renamed to ${column.name}`,
      sentence: `${name} is gone from ${mention(asset)}, and looks renamed to ${column.name}`,
      evidence: `${had} ${column.name} is new, and ${CLUES[former.renamed?.clue ?? 'position']}.`,
      extent,
    };
  }
  const verb = drift.kind === 'narrows' ? 'narrowed' : 'changed';
  const change = `${verb} from ${typeOf(former)} to ${typeOf(column)}`;
  return {
    title: `${asset.name}.${name} ${verb} to ${typeOf(column)}`,
    sentence: `${name} in ${mention(asset)} ${change}, so ${drift.harm}`,
    evidence: `Its type ${change}.`,
    extent: `the change of ${name} to ${former.harmedTo ?? typeOf(column)}`,
  };
}
