import * as z from 'zod';

export const MAX_DAYS_AHEAD = 1825;

const days = (standard: number) => z.int().min(0).max(MAX_DAYS_AHEAD).default(standard);

export const dueDatePolicy = z
  .strictObject({
    critical: days(7).meta({
      title: 'Days to fix a critical finding',
      description: 'With 0, findings of that severity get no due date. Dates that are already set stay.',
    }),
    high: days(30).meta({ title: 'Days to fix a high finding' }),
    medium: days(90).meta({ title: 'Days to fix a medium finding' }),
    low: days(180).meta({ title: 'Days to fix a low finding' }),
    grace: days(30).meta({
      title: 'Extra days for what was already there',
      description:
        "For the findings of a catalog's first scan, and for older ones that have no due date yet.",
    }),
  })
  .prefault({})
  .meta({ title: 'Due dates' });

export type DueDatePolicy = z.output<typeof dueDatePolicy>;
