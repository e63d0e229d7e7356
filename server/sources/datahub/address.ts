import { LineamentError } from '@/engine/base/errors';

/** What people paste after the base: an API path, or a page of DataHub's UI. */
const PASTED_SUFFIX =
  /\/(api\/(v2\/)?graphi?ql|openapi|config|login|search|browse|settings|dataset|chart|dashboard|glossary|ingestion)(\/.*)?$/;

/** A base URL with no trailing slash, query or page path. */
export function normalizeAddress(address: string): string {
  const url = URL.canParse(address.trim()) ? new URL(address.trim()) : null;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new LineamentError('wrong-url', 'The address must be a URL that starts with http:// or https://.');
  }
  if (url.username || url.password) {
    throw new LineamentError('wrong-url', 'The address must not hold a user name or password. Use a token.');
  }
  return url.origin + url.pathname.replace(PASTED_SUFFIX, '').replace(/\/+$/, '');
}

/** Where GMS may be, given a GMS, frontend or Cloud address. */
export function candidateBases(base: string): string[] {
  return base.endsWith('/gms') ? [base] : [base, `${base}/api/gms`, `${base}/gms`];
}

/** The address of DataHub's UI, where the API's own address gives it away. */
export function webAddressOf(gmsBase: string): string | null {
  return gmsBase.endsWith('/gms') ? gmsBase.replace(/(\/api)?\/gms$/, '') : null;
}
