import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { describeFeed } from '@/components/catalogs/describe-feed';
import { FEED_ICONS } from '@/components/catalogs/feed-chip';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';

export function FollowSection(): ReactNode {
  const { catalog, catalogId } = useCatalog();
  const set = useMutation(useTRPC().operations.setFollowing.mutationOptions());
  const { feed } = catalog;
  if (!feed) return null;
  const { label, detail } = describeFeed(feed);
  const Icon = FEED_ICONS[feed.state];
  const switchTo = (isOn: boolean, text: string): ReactNode => (
    <Button
      look={isOn ? undefined : 'ghost'}
      needs="administer"
      disabled={set.isPending}
      onClick={() => set.mutate({ catalogId, isOn })}
    >
      {text}
    </Button>
  );
  return (
    <Section title="Following DataHub">
      <div className={BOX_CLASS}>
        <div className="flex items-center gap-3 px-4 py-3 max-md:flex-wrap">
          <Icon className={feed.state === 'live' ? 'size-5 text-good' : 'size-5 text-muted'} />
          <div className="min-w-0 flex-1 max-md:basis-3/5">
            <p className="font-medium">{label}</p>
            <p className="text-muted">{detail}</p>
          </div>
          {feed.state === 'off' ? switchTo(true, 'Follow changes') : switchTo(false, 'Stop following')}
          {feed.state === 'unavailable' && switchTo(true, 'Try again')}
        </div>
      </div>
    </Section>
  );
}
