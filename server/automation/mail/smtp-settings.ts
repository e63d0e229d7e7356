import { X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import * as z from 'zod';
import { emailSchema } from '@/server/auth/schemas';
import { isLoopback } from '@/server/platform/http/loopback';
import { requiredText, text } from '@/server/platform/input';

const NO_PORT = 'A port is a whole number from 1 to 65535.';

export const smtpSettingsSchema = z
  .object({
    host: requiredText(253, "Give the mail server's name.")
      .toLowerCase()
      .refine(
        (host) => host === '' || isIP(host) > 0 || /^[\w-]+(\.[\w-]+)*\.?$/.test(host),
        "Give only the server's name, such as smtp.example.com, with no scheme or port.",
      ),
    port: z.int(NO_PORT).min(1, NO_PORT).max(65_535, NO_PORT),
    /** `starttls` insists on the upgrade, and `tls` is encrypted from the first byte. */
    security: z.enum(['starttls', 'tls', 'none']).default('starttls'),
    /** Empty for a server that asks for no login. */
    user: text(320).trim().default(''),
    from: emailSchema,
    /** In PEM. It is trusted in place of the public authorities. */
    certificate: text(20_000)
      .trim()
      .default('')
      .refine(
        isCertificateOrEmpty,
        'Give the certificate in PEM, from -----BEGIN CERTIFICATE-----, with no key.',
      ),
  })
  .refine(
    ({ security, user, host }) => security !== 'none' || user === '' || isLoopback(host),
    'A password is never sent over a network unencrypted. Choose STARTTLS or TLS, or leave the user name empty.',
  );

export type SmtpSettings = z.output<typeof smtpSettingsSchema>;

export interface SmtpAccount extends SmtpSettings {
  password: string | null;
}

function isCertificateOrEmpty(pem: string): boolean {
  try {
    return pem === '' || (Boolean(new X509Certificate(pem)) && !pem.includes('PRIVATE KEY'));
  } catch {
    return false;
  }
}
