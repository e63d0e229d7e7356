import * as z from 'zod';
import { LONGEST_PASSWORD, SHORTEST_PASSWORD } from '@/engine/base/passwords';
import { LONGEST_NAME, plainName } from '@/server/platform/actors';
import { text } from '@/server/platform/input';

const NO_EMAIL = 'That is not an email address.';

export const emailSchema = z.string(NO_EMAIL).trim().toLowerCase().max(254, NO_EMAIL).pipe(z.email(NO_EMAIL));

export const nameSchema = text(1000)
  .overwrite(plainName)
  .min(1, 'Give a name.')
  .max(LONGEST_NAME, `A name has at most ${LONGEST_NAME} characters.`);

export const passwordSchema = z
  .string('Give a password.')
  .max(LONGEST_PASSWORD, `A password has at most ${LONGEST_PASSWORD} characters.`);

export const newPasswordSchema = passwordSchema.min(
  SHORTEST_PASSWORD,
  `A password needs at least ${SHORTEST_PASSWORD} characters.`,
);
