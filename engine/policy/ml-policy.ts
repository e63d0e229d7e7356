import * as z from 'zod';

export const mlPolicy = z.strictObject({}).prefault({}).meta({ title: 'Machine learning' });
