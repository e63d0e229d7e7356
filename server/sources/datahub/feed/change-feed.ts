import * as z from 'zod';
import { LineamentError } from '@/engine/base/errors';
import type { DataHubClient } from '../client';
import { parseJson, type Reply } from '../transport';
import { spans } from './cursor';
import { decodeEvent, type FeedEvent, type Topic } from './events';

const TOPICS: Record<Topic, string> = {
  versioned: 'MetadataChangeLog_Versioned_v1',
  timeseries: 'MetadataChangeLog_Timeseries_v1',
};

/** DataHub allows 5,000, but each event holds a whole aspect twice. */
const EVENTS_PER_POLL = 500;
const LONGEST_WAIT_SECONDS = 10;

const replySchema = z.object({
  offsetId: z.string(),
  events: z.array(z.object({ value: z.string() })).nullish(),
});

export interface FeedPage {
  cursor: string;
  events: FeedEvent[];
  /** Of all the events, also those that do not matter to a scan. */
  count: number;
  hasMore: boolean;
}

/** Events have been missed, so the feed no longer tells what has changed. */
export class FeedGap extends Error {}

/** DataHub's log of changes. A failure never quotes a reply, which could hold part of an event. */
export class ChangeFeed {
  constructor(private readonly client: DataHubClient) {}

  /** The cursor after the newest event. */
  async end(topic: Topic): Promise<string> {
    return (await this.poll(topic, { limit: 1, pollTimeoutSeconds: 0 })).offsetId;
  }

  /** DataHub answers once the page is full or the time is up, and not at the first event. */
  async read(topic: Topic, from: string, waitSeconds: number, limit = EVENTS_PER_POLL): Promise<FeedPage> {
    const reply = await this.poll(topic, { offsetId: from, limit, pollTimeoutSeconds: waitSeconds });
    const texts = reply.events ?? [];
    if (!spans(from, reply.offsetId, texts.length)) throw new FeedGap('The feed has skipped events');
    const events = texts.flatMap(({ value }) => {
      const decoded = decodeEvent(topic, value);
      if (!decoded) throw new FeedGap('An event names no entity');
      return decoded;
    });
    return { cursor: reply.offsetId, events, count: texts.length, hasMore: texts.length >= limit };
  }

  /**
   * For a cursor that has just given nothing. An expired one looks just the same until the next event arrives,
   * but it is not at the end of the feed. Null if this one is.
   */
  async readIfBehind(topic: Topic, from: string): Promise<FeedPage | null> {
    if (spans(from, await this.end(topic), 0)) return null;
    const page = await this.read(topic, from, LONGEST_WAIT_SECONDS, 1);
    if (page.count === 0) throw new FeedGap('The cursor has expired');
    return page;
  }

  private async poll(
    topic: Topic,
    parameters: Record<string, string | number>,
  ): Promise<z.output<typeof replySchema>> {
    const query = new URLSearchParams({ topic: TOPICS[topic] });
    for (const [name, value] of Object.entries(parameters)) query.set(name, String(value));
    const reply = await this.client.get(`/openapi/v1/events/poll?${query}`);
    const page = reply.status === 200 ? replySchema.safeParse(parseJson(reply.text)).data : undefined;
    if (!page) throw failureOf(reply);
    return page;
  }
}

function failureOf({ status, text }: Reply): Error {
  if (status === 403) {
    return new LineamentError(
      'missing-privilege',
      "The token may not read DataHub's change feed. Give its user the Get Metadata Change Log Events privilege.",
    );
  }
  if (status === 404 || (status === 503 && text.includes('is disabled'))) {
    return new LineamentError(
      'not-found',
      'This DataHub does not serve its change feed. It needs EVENTS_API_ENABLED=true, and any gateway must let /openapi/v1/events through.',
    );
  }
  // DataHub has five consumers for all of the feed's readers.
  if (status === 429) return new LineamentError('too-often', "DataHub's change feed has too many readers.");
  if (status === 500 && text.includes('parse offsetId')) return new FeedGap('DataHub cannot read the cursor');
  const answer = status === 200 ? 'something other than events' : `HTTP ${status}`;
  return new LineamentError('unreachable', `DataHub's change feed answered with ${answer}.`);
}
