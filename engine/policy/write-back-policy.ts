import * as z from 'zod';

/** The fixes that an undo takes back whole. */
export const AUTOMATIC_FIXES = ['label', 'owner', 'deprecate'] as const;

export const writeBackPolicy = z
  .strictObject({
    autoApply: z.array(z.enum(AUTOMATIC_FIXES)).default([]).meta({
      title: 'Apply without approval',
      description:
        'After each scan, for findings that need attention. An owner is assigned only where evidence suggests one. What a person has undone is not applied again.',
    }),
    storePolicy: z.boolean().default(false).meta({
      title: 'Store the policy in the catalog',
      description:
        'With its exceptions, dismissals and track record, and kept current. A command-line scan of that DataHub then agrees with this console.',
    }),
    recordScans: z.boolean().default(false).meta({
      title: 'Record each scan in the catalog',
      description: 'As a DataProcessInstance with its counts.',
    }),
  })
  .prefault({})
  .meta({ title: 'Write-back' });
