import type { IncomingHttpHeaders } from 'node:http';

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/**
 * With no sign-in, the console must not answer a web page from elsewhere: neither one that
 * points its own name at 127.0.0.1, nor one that posts to it. Returns why a request is refused.
 */
export function refusalOf({
  host,
  origin,
  'sec-fetch-site': site,
  'sec-fetch-mode': mode,
}: IncomingHttpHeaders): string | null {
  if (!host || !LOOPBACK_HOST.test(host)) return 'This console answers only as 127.0.0.1 or localhost.';
  const isForeignOrigin = origin !== undefined && origin.toLowerCase() !== `http://${host.toLowerCase()}`;
  // A link from another site may open a page, but that site may not load anything itself.
  const isForeignLoad = (site === 'cross-site' || site === 'same-site') && mode !== 'navigate';
  return isForeignOrigin || isForeignLoad ? 'This console answers only its own pages.' : null;
}
