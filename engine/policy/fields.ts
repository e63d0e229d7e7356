import * as z from 'zod';

// A field's title and description are what the settings page shows beside it.

/** Patterns are whole words and phrases, not regular expressions, so none can hang a scan. */
export const phrases = (defaults: string[]) => z.array(z.string().trim().min(1).max(200)).default(defaults);
