import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { FormDialog } from '@/components/shared/ui/dialog';
import { TimeAgo } from '@/components/shared/ui/time';
import type { CommentView } from '@/server/core/comments/comments';
import { CommentText } from './comment-text';

export function CommentEntry({ comment }: { comment: CommentView }): ReactNode {
  const { id, actor, at, isRemoved, mayRemove } = comment;
  const { catalogId } = useCatalog();
  const [isAsking, setIsAsking] = useState(false);
  const remove = useMutation(
    useTRPC().comments.remove.mutationOptions({ ...INLINE_ERROR, onSuccess: () => setIsAsking(false) }),
  );
  return (
    <>
      <p className="wrap-anywhere">
        {isRemoved ? `A comment by ${actor} was removed` : `Comment by ${actor}`}
      </p>
      {!isRemoved && (
        <div className="my-1 rounded-lg border bg-canvas px-3 py-2">
          <CommentText comment={comment} />
        </div>
      )}
      <p className="flex gap-3 text-muted text-xs">
        <TimeAgo at={at} />
        {mayRemove && (
          <button type="button" className="underline hover:text-ink" onClick={() => setIsAsking(true)}>
            Remove<span className="sr-only"> this comment</span>
          </button>
        )}
      </p>
      {isAsking && (
        <FormDialog
          title="Remove this comment?"
          description="Its text is deleted for good. The history and the audit trail keep that there was a comment."
          onClose={() => setIsAsking(false)}
          onSubmit={() => remove.mutate({ catalogId, id })}
          error={remove.error}
          submitLabel="Remove"
          isDangerous
          isDisabled={remove.isPending}
        />
      )}
    </>
  );
}
