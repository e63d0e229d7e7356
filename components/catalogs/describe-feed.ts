import type { Tone } from '@/components/shared/ui/chip';
import { count } from '@/engine/base/prose';
import type { FeedView } from '@/server/core/catalogs/feed-view';

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

function behind(seconds: number): string {
  const [unit, length] = UNITS.find(([, size]) => seconds >= size) ?? ['second', 1];
  return `${count(Math.floor(seconds / length), unit)} behind`;
}

export function describeFeed(feed: FeedView): { label: string; tone: Tone; detail: string } {
  switch (feed.state) {
    case 'live':
      return { label: 'Live', tone: 'good', detail: 'A change in DataHub is scanned within seconds.' };
    case 'starting':
      return {
        label: 'Going live',
        tone: 'neutral',
        detail: 'Changes are followed after the next whole scan.',
      };
    case 'behind':
      return {
        label: behind(feed.seconds),
        tone: 'accent',
        detail:
          feed.waiting > 0
            ? `Changes to ${count(feed.waiting, 'entity', 'entities')} will be scanned when DataHub has settled, so that half an ingestion raises no false findings.`
            : 'The latest changes are being read and scanned.',
      };
    case 'interrupted':
      return {
        label: feed.seconds === null ? 'Not live' : `Not live, ${behind(feed.seconds)}`,
        tone: 'medium',
        detail: `${feed.problem} Lineament catches up when the feed can be read again.`,
      };
    case 'unavailable':
      return {
        label: 'Not live',
        tone: 'neutral',
        detail: `${feed.problem} Until then, scans follow the schedule, if there is one.`,
      };
    case 'off':
      return { label: 'Not live', tone: 'neutral', detail: "Following DataHub's changes is switched off." };
  }
}
