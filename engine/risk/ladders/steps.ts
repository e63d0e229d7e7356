import type * as z from 'zod';
import { count, formatNumber } from '@/engine/base/prose';
import type { blindStepSchema } from '@/engine/risk/schemas';

/** One way to make a column coarser. Only `rare` and `hierarchy` need to see its values. */
export type Step =
  z.output<typeof blindStepSchema> | { kind: 'rare'; share: number } | { kind: 'hierarchy'; level: number };

export type StepOf<Kind extends Step['kind']> = Extract<Step, { kind: Kind }>;

export const DATE_UNITS = ['day', 'month', 'year', 'decade'] as const;

export type DateUnit = (typeof DATE_UNITS)[number];

/** What stands in every cell of a dropped column, as in ARX. */
export const DROPPED = '*';
export const MERGED = 'Other';

const MAX_PREFIX_LENGTH = 6;
/** Each divides the next, so that every band lies inside one band of the next step. */
const BAND_MULTIPLES = [1, 5, 10, 20, 40, 200];

// Each ladder runs from fine to coarse.

export const DATE_STEPS = DATE_UNITS.map((unit): StepOf<'date'> => ({ kind: 'date', unit }));

export const RARE_STEPS = [0.001, 0.01, 0.05, 0.1, 0.2].map(
  (share): StepOf<'rare'> => ({ kind: 'rare', share }),
);

export function prefixSteps(longestValue: number): StepOf<'prefix'>[] {
  const longest = Math.max(0, Math.min(longestValue - 1, MAX_PREFIX_LENGTH));
  return Array.from({ length: longest }, (_, at) => ({ kind: 'prefix', length: longest - at }));
}

/** Round widths for values that lie within `spread` of each other: 1, 5, 10, 20, 40 and 200 for ages. */
export function bandSteps(spread: number): StepOf<'band'>[] {
  const exponent = Math.floor(Math.log10(spread / 40));
  if (!Number.isFinite(exponent)) return [];
  return BAND_MULTIPLES.map((multiple) => ({ kind: 'band', width: Number(`${multiple}e${exponent}`) }));
}

export function describeStep(step: Step): string {
  switch (step.kind) {
    case 'keep':
      return 'unchanged';
    case 'date':
      return `${step.unit} only`;
    case 'prefix':
      return step.length === 1 ? 'first character' : `first ${count(step.length, 'character')}`;
    case 'band':
      return `bands of ${formatNumber(step.width)}`;
    case 'rare':
      return `values under ${step.share * 100}% merged`;
    case 'hierarchy':
      return `level ${step.level} of its hierarchy`;
    case 'drop':
      return 'dropped';
  }
}
