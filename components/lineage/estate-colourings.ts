import { Check, CircleHelp } from 'lucide-react';
import { type Mark, SEVERITY_MARKS } from '@/components/graph/marks';
import { CLASS_ICONS } from '@/components/shared/class-icons';
import { count, formatNumber } from '@/engine/base/prose';
import { CLASS_NAMES, DATA_CLASSES, type DataClass } from '@/engine/privacy/data-classes';
import type { MappedAsset } from '@/server/core/graph/map-estate';

export interface EstateColouring {
  label: string;
  /** The most urgent first. */
  marks: readonly Mark[];
  markOf(asset: MappedAsset): Mark;
  /** What the map says, in words. */
  describe(assets: readonly MappedAsset[]): string;
}

const CLEAN = { colour: 'color-mix(in srgb, var(--good) 45%, var(--surface))', icon: Check };
const NO_FINDING: Mark = { ...CLEAN, name: 'No open finding' };
const NOT_PERSONAL: Mark = { ...CLEAN, name: 'No personal data found' };
const UNCHECKED: Mark = {
  name: 'Not fully checked',
  colour: 'var(--bar-low)',
  icon: CircleHelp,
  isHollow: true,
};

/** None is green, which means clean. */
const CLASS_COLOURS: Record<DataClass, string> = {
  special: 'var(--bar-critical)',
  identifier: 'var(--bar-high)',
  financial: 'var(--bar-medium)',
  key: 'oklch(0.58 0.19 285)',
  location: 'oklch(0.66 0.14 245)',
  'birth-date': 'oklch(0.7 0.16 340)',
  demographic: 'oklch(0.55 0.17 320)',
  occupation: 'oklch(0.56 0.08 60)',
  device: 'oklch(0.74 0.11 215)',
  content: 'oklch(0.5 0.11 255)',
  other: 'oklch(0.62 0.04 285)',
};

const CLASS_MARKS = Object.fromEntries(
  DATA_CLASSES.map((one): [DataClass, Mark] => [
    one,
    { name: CLASS_NAMES[one], colour: CLASS_COLOURS[one], icon: CLASS_ICONS[one] },
  ]),
) as Record<DataClass, Mark>;

const byFindings: EstateColouring = {
  label: 'Findings',
  marks: [...Object.values(SEVERITY_MARKS), UNCHECKED, NO_FINDING],
  markOf({ findings, isChecked }) {
    if (findings) return SEVERITY_MARKS[findings.severity];
    return isChecked ? NO_FINDING : UNCHECKED;
  },
  describe: (assets) =>
    sentenceOf(
      assets.map(byFindings.markOf),
      'is involved in an open finding',
      'are involved in open findings',
    ),
};

const byClass: EstateColouring = {
  label: 'Personal data',
  marks: [...Object.values(CLASS_MARKS), UNCHECKED, NOT_PERSONAL],
  markOf({ dataClass, isClassified }) {
    if (dataClass) return CLASS_MARKS[dataClass];
    return isClassified ? NOT_PERSONAL : UNCHECKED;
  },
  describe: (assets) => sentenceOf(assets.map(byClass.markOf), 'holds personal data', 'hold personal data'),
};

export const ESTATE_COLOURINGS = { findings: byFindings, 'personal-data': byClass };

function sentenceOf(marks: readonly Mark[], singular: string, plural: string): string {
  const unchecked = marks.filter((mark) => mark === UNCHECKED).length;
  const found = marks.filter((mark) => ![UNCHECKED, NO_FINDING, NOT_PERSONAL].includes(mark)).length;
  const answer = `${formatNumber(found)} of ${count(marks.length, 'asset')} ${found === 1 ? singular : plural}.`;
  if (unchecked === 0) return answer;
  return `${answer} ${count(unchecked, found > 0 ? 'other' : 'asset')} could not be fully checked.`;
}
