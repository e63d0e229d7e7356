import * as z from 'zod';

// A field's title and description are what the settings page shows beside it.

const entry = z.string().trim().min(1).max(200);

/** Whole words and phrases, not regular expressions, so none can hang a scan. One that looks like one is refused. */
export const phrases = (defaults: string[]) =>
  z
    .array(
      entry.refine(
        (text) => /[\p{L}\p{N}]/u.test(text) && !/[\^$|*+?\\[\]{}]/.test(text),
        'Give plain words, such as badge number. They match in any spelling, and are not regular expressions.',
      ),
    )
    .default(defaults);

/** Names in which `*` stands for any text. */
export const wildcards = () => z.array(entry).default([]);
