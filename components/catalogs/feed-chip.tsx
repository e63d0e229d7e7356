import { Hourglass, Radio, Unplug } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { routesOf } from '@/components/shared/routes';
import { Chip } from '@/components/shared/ui/chip';
import type { CatalogView } from '@/server/core/catalogs/list-catalogs';
import { describeFeed } from './describe-feed';

export const FEED_ICONS = {
  live: Radio,
  starting: Hourglass,
  behind: Hourglass,
  interrupted: Unplug,
  unavailable: Unplug,
  off: Unplug,
};

/** Whether a DataHub's findings keep up with it. Nothing for a catalog of files. */
export function FeedChip({ catalog: { id, feed } }: { catalog: CatalogView }): ReactNode {
  if (!feed) return null;
  const { label, tone, detail } = describeFeed(feed);
  return (
    <Link href={routesOf(id).automation} title={detail} className="inline-flex shrink-0 rounded">
      <Chip tone={tone} icon={FEED_ICONS[feed.state]}>
        {label}
      </Chip>
    </Link>
  );
}
