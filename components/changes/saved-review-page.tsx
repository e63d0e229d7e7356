'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import { Link2, Trash2 } from 'lucide-react';
import Link from 'next/link';
import { useParams, useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { CommentsButton } from '@/components/comments/comments-button';
import { Timeline } from '@/components/comments/timeline';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { PageBar, PageBody } from '@/components/shared/page';
import { Button, ButtonLink, IconButton } from '@/components/shared/ui/button';
import { useCopy } from '@/components/shared/ui/copy-button';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Notice } from '@/components/shared/ui/notice';
import { Loaded } from '@/components/shared/ui/states';
import { TimeAgo } from '@/components/shared/ui/time';
import { useSession } from '@/components/shared/use-session';
import type { SavedReview } from '@/server/reviews/saved-reviews';
import { ReviewBody } from './review-body';
import { ReviewStatusChip } from './review-status-chip';

export function SavedReviewPage(): ReactNode {
  const { catalogId, routes } = useCatalog();
  const { reviewId: id } = useParams<{ reviewId: string }>();
  const router = useRouter();
  const query = useQuery(useTRPC().reviews.get.queryOptions({ catalogId, id }));
  const saved = query.data;
  const { hasSignIn } = useSession();
  return (
    <>
      <PageBar actions={saved && <Actions saved={saved} />}>
        <Link href={routes.changes()} className="text-muted hover:underline">
          Changes
        </Link>
        <span className="text-muted">/</span>
        <h1 className="truncate font-semibold text-[15px]">{saved?.title ?? 'Review'}</h1>
        {saved && <ReviewStatusChip status={saved.status} />}
      </PageBar>
      <PageBody>
        <Loaded query={query}>
          {(review) => (
            <>
              <div className="px-5 pt-4">
                <SavedNotice saved={review} />
              </div>
              <ReviewBody
                view={review.view}
                isPast={isPast(review)}
                onChoosePlace={(place) => router.push(routes.changes(place))}
              />
              {hasSignIn && <ReviewHistory saved={review} />}
            </>
          )}
        </Loaded>
      </PageBody>
    </>
  );
}

function ReviewHistory({ saved: { id, actor, createdAt } }: { saved: SavedReview }): ReactNode {
  return (
    <div className="max-w-2xl px-5 pb-8">
      <Timeline
        on={{ kind: 'review', id }}
        events={[{ id: 0, at: createdAt, what: `Saved by ${actor}`, notes: [] }]}
      />
    </div>
  );
}

const STATUS_NOTES: Record<SavedReview['status'], string> = {
  saved: '',
  held: 'It is on hold because of a blind spot. Lineament checks it again when the catalog or its policy changes.',
  ready: 'It was on hold, but no blind spot blocks it any more.',
  made: 'The catalog now shows this change. Below is the last answer from before it was made.',
  obsolete:
    'The table has changed in another way, so this change no longer applies. Below is the last answer.',
};

const isPast = ({ status }: SavedReview): boolean => status === 'made' || status === 'obsolete';

function SavedNotice({ saved }: { saved: SavedReview }): ReactNode {
  const { status, actor, createdAt, isOutdated, subject, change } = saved;
  const { routes } = useCatalog();
  const again = !isPast(saved) && <ButtonLink href={routes.changes(subject, change)}>Ask again</ButtonLink>;
  return (
    <Notice tone={status === 'ready' ? 'accent' : 'neutral'} action={again}>
      Saved by {actor} <TimeAgo at={createdAt} />. {STATUS_NOTES[status]}{' '}
      {isOutdated &&
        !isPast(saved) &&
        'The catalog has been scanned, or its policy has changed, since this result.'}
    </Notice>
  );
}

function Actions({ saved: { id, title } }: { saved: SavedReview }): ReactNode {
  const { catalogId, routes } = useCatalog();
  const router = useRouter();
  const copy = useCopy();
  const { hasSignIn } = useSession();
  const [isDeleting, setIsDeleting] = useState(false);
  const remove = useMutation(
    useTRPC().reviews.remove.mutationOptions({
      onSuccess: () => router.replace(routes.changes()),
      ...INLINE_ERROR,
    }),
  );
  return (
    <>
      <CommentsButton on={{ kind: 'review', id }} />
      <IconButton label="Delete this review" needs="triage" onClick={() => setIsDeleting(true)}>
        <Trash2 />
      </IconButton>
      <Button onClick={() => copy(location.href, 'the link')}>
        <Link2 /> Copy link
      </Button>
      {isDeleting && (
        <FormDialog
          title="Delete this review?"
          description={`Links to “${title}” will stop working${hasSignIn ? ', and its comments go with it' : ''}. Its contract and its fix stay as they are.`}
          onClose={() => setIsDeleting(false)}
          onSubmit={() => remove.mutate({ catalogId, id })}
          error={remove.error}
          submitLabel="Delete"
          isDangerous
          isDisabled={remove.isPending}
        />
      )}
    </>
  );
}
