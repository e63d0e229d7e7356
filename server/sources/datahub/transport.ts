import { setTimeout as sleep } from 'node:timers/promises';
import { isRecord, unique } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';

export interface RetryOptions {
  timeoutMs: number;
  attempts: number;
  /** The first wait between attempts. It doubles each time. */
  backoffMs: number;
  /** The longest `Retry-After` that is waited out. A longer one fails the read. */
  maxWaitMs: number;
}

/** DataHub gives up on a request after 55 seconds, so its own error arrives before our time-out. */
const DEFAULT_RETRY: RetryOptions = {
  timeoutMs: 60_000,
  attempts: 5,
  backoffMs: 500,
  maxWaitMs: 300_000,
};

const RETRYABLE = new Set([408, 429, 500, 502, 503, 504]);

const QUOTED = { head: 120, tail: 280 };

export interface Reply {
  status: number;
  headers: Headers;
  text: string;
}

interface SendOptions {
  attempts?: number;
  /** Whether a reply that is not an HTTP failure is still worth another try. The last one is returned. */
  isTransient?(reply: Reply): boolean;
  verb?: 'read from' | 'write to';
  takesAnyReply?: boolean;
  /** The caller can ask for less, so a request that takes too long is not repeated as it is. */
  canShrink?: boolean;
}

/** DataHub may still be working on the request, and the same one again would only add to its load. */
export class SlowRequest extends LineamentError {}

/** HTTP to one DataHub: the token, time-outs and retries. Every request can be repeated without harm. */
export class Transport {
  readonly hasToken: boolean;
  readonly retry: RetryOptions;
  // A true private field, so that no log or inspection of this object shows it.
  readonly #token: string;

  constructor(
    token: string | null | undefined,
    retry: Partial<RetryOptions> = {},
    private readonly signal?: AbortSignal,
  ) {
    this.#token = token?.trim().replace(/^Bearer\s+/i, '') ?? '';
    // fetch would refuse such a header with an error that quotes it.
    if (/[^\x21-\x7e]/.test(this.#token)) {
      throw new LineamentError(
        'bad-token',
        'The token holds a space or another character that no token has. Copy it again.',
      );
    }
    this.hasToken = this.#token !== '';
    this.retry = { ...DEFAULT_RETRY, ...retry };
  }

  /** Returns any reply that retrying would not change. */
  async send(
    url: string,
    body?: string,
    {
      attempts = this.retry.attempts,
      isTransient,
      verb = 'read from',
      takesAnyReply,
      canShrink,
    }: SendOptions = {},
  ): Promise<Reply> {
    const { origin } = new URL(url);
    for (let attempt = 1; ; attempt++) {
      const started = Date.now();
      const outcome = await this.sendOnce(url, body).catch((error: unknown) => this.describeFailure(error));
      this.signal?.throwIfAborted();
      if (typeof outcome !== 'string' && takesAnyReply) return outcome;
      if (
        typeof outcome !== 'string' &&
        !RETRYABLE.has(outcome.status) &&
        (attempt >= attempts || !isTransient?.(outcome))
      )
        return outcome;

      const cause = typeof outcome === 'string' ? outcome : this.describeReply(outcome);
      // DataHub's own time-out is a 503 that comes just before ours, and a gateway's is a 504.
      const isSlow =
        Date.now() - started >= this.retry.timeoutMs * 0.9 ||
        (typeof outcome !== 'string' && outcome.status === 504);
      if (canShrink && isSlow) throw new SlowRequest('unreachable', `Could not ${verb} ${origin}: ${cause}.`);
      if (attempt >= attempts) {
        throw new LineamentError(
          'unreachable',
          `Could not ${verb} ${origin}: ${cause}${attempts > 1 ? ` (tried ${attempts} times)` : ''}.`,
        );
      }
      const asked = typeof outcome === 'string' ? null : retryAfterMs(outcome.headers);
      if (asked !== null && asked > this.retry.maxWaitMs) {
        throw new LineamentError(
          'unreachable',
          `${origin} asks to wait ${Math.ceil(asked / 1000)} seconds: ${cause}.`,
        );
      }
      await sleep(asked ?? this.retry.backoffMs * 2 ** (attempt - 1), undefined, { signal: this.signal });
    }
  }

  /** "HTTP 403 (the server's own words)". A proxy may echo the request, so the token is cut out. */
  describeReply({ status, text }: Reply): string {
    const body = parseJson(text);
    // In a validator's refusal, `error` is only a heading.
    const parts = isRecord(body) ? [body.error, body.message].filter((part) => typeof part === 'string') : [];
    return parts.length > 0 ? `HTTP ${status} (${this.quote(unique(parts).join(': '))})` : `HTTP ${status}`;
  }

  /** A long message loses its middle, since DataHub names the entity first and the cause last. */
  quote(message: string): string {
    const letters = [...this.redact(message)];
    if (letters.length <= QUOTED.head + QUOTED.tail) return letters.join('');
    return `${letters.slice(0, QUOTED.head).join('')}…${letters.slice(-QUOTED.tail).join('')}`;
  }

  redact(text: string): string {
    return this.hasToken ? text.replaceAll(this.#token, '[token]') : text;
  }

  private async sendOnce(url: string, body: string | undefined): Promise<Reply> {
    // A timer of our own, since Node.js 20 can collect a time-out signal that only `AbortSignal.any` holds.
    const request = new AbortController();
    const abort = (): void => request.abort();
    const timer = setTimeout(abort, this.retry.timeoutMs);
    this.signal?.addEventListener('abort', abort);
    try {
      this.signal?.throwIfAborted();
      return await this.fetchReply(url, body, request.signal);
    } finally {
      clearTimeout(timer);
      this.signal?.removeEventListener('abort', abort);
    }
  }

  private async fetchReply(url: string, body: string | undefined, signal: AbortSignal): Promise<Reply> {
    const response = await fetch(url, {
      method: body === undefined ? 'GET' : 'POST',
      body,
      headers: {
        accept: 'application/json',
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...(this.hasToken && { authorization: `Bearer ${this.#token}` }),
      },
      // The token goes only where the user sent it.
      redirect: 'manual',
      signal,
    });
    return { status: response.status, headers: response.headers, text: await response.text() };
  }

  private describeFailure(error: unknown): string {
    const { name, message, cause } = error as Error & { cause?: NodeJS.ErrnoException };
    if (name === 'TimeoutError' || name === 'AbortError')
      return `no answer within ${this.retry.timeoutMs / 1000} seconds`;
    return NETWORK_CAUSES.get(cause?.code ?? '') ?? this.redact(cause?.message || message);
  }
}

const NETWORK_CAUSES = new Map([
  ['ECONNREFUSED', 'nothing is listening at that address'],
  ['ENOTFOUND', 'its host name is not known'],
  ['EAI_AGAIN', 'its host name could not be looked up'],
  ['ECONNRESET', 'the connection was cut'],
  ['UND_ERR_SOCKET', 'the connection was cut'],
  ['ERR_SSL_WRONG_VERSION_NUMBER', 'it does not speak HTTPS; try http://'],
]);

/** `Retry-After` is a number of seconds or a date. */
function retryAfterMs(headers: Headers): number | null {
  const value = headers.get('retry-after');
  if (!value) return null;
  const wait = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(wait) ? null : Math.max(0, wait);
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
