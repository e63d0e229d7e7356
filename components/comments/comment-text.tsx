import type { ReactNode } from 'react';
import { splitAtMentions } from '@/engine/base/mentions';
import type { CommentView } from '@/server/core/comments/comments';

/** As it was typed: nothing in it is read as markup or as a link. */
export function CommentText({ comment: { text, mentions } }: { comment: CommentView }): ReactNode {
  return (
    <p dir="auto" className="wrap-anywhere overflow-hidden whitespace-pre-wrap">
      {splitAtMentions(text, mentions).map(({ text: part, person }, index) => (
        <span key={index} title={person?.email} className={person && 'font-medium text-accent'}>
          {part}
        </span>
      ))}
    </p>
  );
}
