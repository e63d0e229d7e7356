const BASE = 'http://console.invalid';

/** Where to go after signing in: the given path if it stays on this console, and otherwise the start. */
export function localPath(next: string | null | undefined): string {
  const url = next?.startsWith('/') && URL.canParse(next, BASE) ? new URL(next, BASE) : null;
  // `/.//host` stays here as it is given, but would leave once it is normalised.
  return url?.origin === BASE && !url.pathname.startsWith('//') ? url.pathname + url.search : '/';
}
