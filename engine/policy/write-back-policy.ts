import * as z from 'zod';

/** The fixes that an undo takes back whole. */
export const AUTOMATIC_FIXES = ['label', 'owner', 'deprecate'] as const;

export const writeBackPolicy = z
  .strictObject({
    autoApply: z.array(z.enum(AUTOMATIC_FIXES)).default([]).meta({
      title: 'Apply without approval',
      description:
        'After each scan, Lineament applies these kinds of fix to the findings that need attention. It assigns an owner only where the catalog suggests one, and never repeats a fix that a person has undone.',
    }),
    storePolicy: z.boolean().default(false).meta({
      title: 'Store the policy in the catalog',
      description:
        'Lineament keeps an up-to-date copy of the policy, exceptions, dismissals and track record in the catalog, so that a command-line scan of that DataHub agrees with this console.',
    }),
    recordScans: z.boolean().default(false).meta({
      title: 'Record each scan in the catalog',
      description:
        'Lineament writes each scan to the catalog as a run (a DataProcessInstance), with its counts.',
    }),
  })
  .prefault({})
  .meta({ title: 'Write-back' });
