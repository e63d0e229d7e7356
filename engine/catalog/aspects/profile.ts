import * as z from 'zod';

// A profile holds real cell values. Parsing keeps only which kinds of value it shows, and nothing may keep more.

export const SHOWN_KINDS = ['samples', 'frequent', 'range'] as const;
export type ShownKind = (typeof SHOWN_KINDS)[number];

/** The members of DataHub's DatasetFieldProfile that hold cell values. A mean or a histogram holds none. */
const HOLDERS: Record<ShownKind, readonly string[]> = {
  samples: ['sampleValues'],
  frequent: ['distinctValueFrequencies'],
  range: ['min', 'max', 'median', 'quantiles'],
};

/** Profilers write Python's None as text for a column that is all NULL. */
function holdsValue(member: unknown): boolean {
  if (Array.isArray(member)) return member.some(holdsValue);
  return member !== null && member !== undefined && member !== '' && member !== 'None';
}

/** What it gives parses as itself. */
export const fieldProfilesSchema = z.array(
  z
    .looseObject({ fieldPath: z.string(), shows: z.array(z.enum(SHOWN_KINDS)).optional() })
    .transform((field) => ({
      fieldPath: field.fieldPath,
      shows: SHOWN_KINDS.filter(
        (kind) => field.shows?.includes(kind) || HOLDERS[kind].some((name) => holdsValue(field[name])),
      ),
    })),
);
