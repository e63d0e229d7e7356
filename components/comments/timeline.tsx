import type { ReactNode } from 'react';
import { ErrorNotice } from '@/components/shared/ui/notice';
import { Section } from '@/components/shared/ui/section';
import { TimeAgo } from '@/components/shared/ui/time';
import { useSession } from '@/components/shared/use-session';
import { compareText } from '@/engine/base/collections';
import type { Subject } from '@/server/core/comments/subject';
import { CommentEntry } from './comment-entry';
import { CommentForm } from './comment-form';
import { useComments } from './use-comments';

export const TIMELINE_ID = 'history';

export interface Happening {
  id: number;
  at: string;
  what: string;
  notes: string[];
}

/** What has happened to a finding or a review, newest first. On a team, its comments are part of that. */
export function Timeline({ on, events }: { on: Subject; events: readonly Happening[] }): ReactNode {
  const { hasSignIn } = useSession();
  const { comments, error } = useComments(on);
  const entries = [
    ...comments.map((comment) => ({
      key: `comment ${comment.id}`,
      at: comment.at,
      content: <CommentEntry comment={comment} />,
    })),
    ...events.map((event) => ({
      key: `event ${event.id}`,
      at: event.at,
      content: <EventEntry event={event} />,
    })),
  ].sort((a, b) => compareText(b.at, a.at));
  return (
    <Section title="History">
      {hasSignIn && <CommentForm key={on.id} on={on} />}
      <ErrorNotice error={error} />
      <ol id={TIMELINE_ID} aria-label="History" className="ml-1 space-y-3 border-l pl-4">
        {entries.map(({ key, content }) => (
          <li
            key={key}
            className="relative before:absolute before:top-1.5 before:-left-[20.5px] before:size-2 before:rounded-full before:bg-line-strong"
          >
            {content}
          </li>
        ))}
      </ol>
    </Section>
  );
}

function EventEntry({ event: { what, notes, at } }: { event: Happening }): ReactNode {
  return (
    <div className="wrap-anywhere">
      <p>{what}</p>
      {notes.map((note, index) => (
        <p key={index} className="text-muted">
          {note}
        </p>
      ))}
      <p className="text-muted text-xs">
        <TimeAgo at={at} />
      </p>
    </div>
  );
}
