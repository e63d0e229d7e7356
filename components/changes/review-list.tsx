import { useInfiniteQuery } from '@tanstack/react-query';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';
import { Loaded, ShowMore } from '@/components/shared/ui/states';
import { TimeAgo } from '@/components/shared/ui/time';
import { ReviewStatusChip } from './review-status-chip';
import { VerdictChip } from './verdict-chip';

export function ReviewList(): ReactNode {
  const { catalogId, routes } = useCatalog();
  const query = useInfiniteQuery(
    useTRPC().reviews.list.infiniteQueryOptions(
      { catalogId },
      { getNextPageParam: ({ nextCursor }) => nextCursor },
    ),
  );
  return (
    <Section title="Saved reviews">
      <Loaded query={query}>
        {({ pages }) => (
          <ul aria-label="Saved reviews" className={BOX_CLASS}>
            {pages
              .flatMap(({ reviews }) => reviews)
              .map(({ id, title, verdict, status, actor, createdAt }) => (
                <li key={id}>
                  <Link
                    href={routes.review(id)}
                    prefetch={false}
                    className="flex flex-wrap items-center gap-x-3 gap-y-1 px-4 py-2.5 -outline-offset-2 hover:bg-hover"
                  >
                    <span className="flex w-24 shrink-0">
                      <VerdictChip verdict={verdict} />
                    </span>
                    <span className="wrap-anywhere min-w-40 flex-1 font-medium">{title}</span>
                    <ReviewStatusChip status={status} />
                    <span className="shrink-0 text-muted text-xs">
                      {actor}, <TimeAgo at={createdAt} />
                    </span>
                  </Link>
                </li>
              ))}
            {pages[0]?.reviews.length === 0 && (
              <li className="px-4 py-3 text-muted">
                None yet. Save a review to get a link that shows everybody the same result.
              </li>
            )}
          </ul>
        )}
      </Loaded>
      <ShowMore query={query} />
    </Section>
  );
}
