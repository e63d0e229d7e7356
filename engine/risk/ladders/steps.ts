import type * as z from 'zod';
import { count, formatNumber } from '@/engine/base/prose';
import type { blindStepSchema } from '@/engine/risk/schemas';

/** One way to make a column coarser. Only `hierarchy` needs to see its values. */
export type Step = z.output<typeof blindStepSchema> | { kind: 'hierarchy'; level: number };

export type StepOf<Kind extends Step['kind']> = Extract<Step, { kind: Kind }>;

export const DATE_UNITS = ['day', 'month', 'year', 'decade'] as const;

export type DateUnit = (typeof DATE_UNITS)[number];

/** What stands in every cell of a dropped column, as in ARX. */
export const DROPPED = '*';
export const MERGED = 'Other';

export const DATE_STEPS = DATE_UNITS.map((unit): StepOf<'date'> => ({ kind: 'date', unit }));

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
