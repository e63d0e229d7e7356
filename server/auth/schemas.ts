import * as z from 'zod';
import { MAX_PASSWORD_LENGTH, MIN_PASSWORD_LENGTH } from '@/engine/base/passwords';
import { MAX_NAME_LENGTH, plainName } from '@/server/platform/actors';
import { text } from '@/server/platform/input';

const NO_EMAIL = 'That is not an email address.';

export const emailSchema = z.string(NO_EMAIL).trim().toLowerCase().max(254, NO_EMAIL).pipe(z.email(NO_EMAIL));

export const nameSchema = text(1000)
  .overwrite(plainName)
  .min(1, 'Give a name.')
  .max(MAX_NAME_LENGTH, `A name has at most ${MAX_NAME_LENGTH} characters.`);

export const passwordSchema = z
  .string('Give a password.')
  .max(MAX_PASSWORD_LENGTH, `A password has at most ${MAX_PASSWORD_LENGTH} characters.`);

export const newPasswordSchema = passwordSchema.min(
  MIN_PASSWORD_LENGTH,
  `A password needs at least ${MIN_PASSWORD_LENGTH} characters.`,
);
