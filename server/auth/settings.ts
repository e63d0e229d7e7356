import { LineamentError } from '@/engine/base/errors';
import { isLoopback } from '@/server/platform/http/loopback';

export interface OidcSettings {
  issuer: string;
  clientId: string;
  clientSecret: string | undefined;
  /** What the sign-in button calls the provider. */
  name: string;
  /** For a provider that vouches for its addresses, yet sends no `email_verified`. */
  trustsEmails: boolean;
}

export interface SignInSettings {
  publicUrl: string;
  oidc: OidcSettings | null;
}

type Variables = Record<string, string | undefined>;

const invalid = (message: string): LineamentError => new LineamentError('bad-input', message);

function webUrl(text: string): URL | null {
  const url = URL.canParse(text) ? new URL(text) : null;
  return url && /^https?:$/.test(url.protocol) ? url : null;
}

/** Where people reach the console, as an origin. */
export function publicUrlIn(variables: Variables): string | undefined {
  const given = variables.LINEAMENT_PUBLIC_URL?.trim();
  if (!given) return undefined;
  const url = webUrl(given);
  if (url && url.href === `${url.origin}/`) return url.origin;
  throw invalid('LINEAMENT_PUBLIC_URL must be an address with no path, as https://lineament.example.com is.');
}

/** A public URL switches sign-in on. Without one, the console may listen only on loopback. */
export function signInSettingsIn(variables: Variables, host: string): SignInSettings | null {
  const publicUrl = publicUrlIn(variables);
  const oidc = oidcIn(variables);
  if (publicUrl) return { publicUrl, oidc };
  const remedy = 'Switch sign-in on by setting LINEAMENT_PUBLIC_URL to the address that people will open.';
  if (!isLoopback(host)) throw invalid(`Serving on ${host}, beyond loopback, needs sign-in. ${remedy}`);
  if (oidc) throw invalid(`An OIDC provider is set, but sign-in is off. ${remedy}`);
  return null;
}

function oidcIn(variables: Variables): OidcSettings | null {
  const read = (suffix: string): string | undefined =>
    variables[`LINEAMENT_OIDC_${suffix}`]?.trim() || undefined;
  const [issuer, clientId, clientSecret] = ['ISSUER', 'CLIENT_ID', 'CLIENT_SECRET'].map(read);
  if (!issuer && !clientId && !clientSecret) return null;
  if (!issuer || !clientId)
    throw invalid('OIDC needs both LINEAMENT_OIDC_ISSUER and LINEAMENT_OIDC_CLIENT_ID.');
  const url = webUrl(issuer);
  if (!url || (url.protocol === 'http:' && !isLoopback(url.hostname)))
    throw invalid("LINEAMENT_OIDC_ISSUER must be the provider's https:// address.");
  return {
    issuer: url.href.replace(/(\/\.well-known\/openid-configuration)?\/*$/, ''),
    clientId,
    clientSecret,
    name: read('NAME') ?? 'single sign-on',
    trustsEmails: /^(1|true)$/i.test(read('TRUST_EMAILS') ?? ''),
  };
}
