import * as z from 'zod';

export const privacyPolicy = z.strictObject({}).prefault({}).meta({ title: 'Privacy across lineage' });
