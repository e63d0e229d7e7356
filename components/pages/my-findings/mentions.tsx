import { useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { CommentText } from '@/components/comments/comment-text';
import { useTRPC } from '@/components/shared/api/trpc';
import { routesOf } from '@/components/shared/routes';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';
import { Loaded } from '@/components/shared/ui/states';
import { TimeAgo } from '@/components/shared/ui/time';

export function Mentions(): ReactNode {
  const query = useQuery(useTRPC().comments.mentions.queryOptions());
  return (
    <Section title="Where you were mentioned">
      <Loaded query={query}>
        {(mentions) =>
          mentions.length === 0 ? (
            <p className="rounded-lg border px-3 py-2.5 text-muted">No comment mentions you yet.</p>
          ) : (
            <ul aria-label="Mentions" className={BOX_CLASS}>
              {mentions.map(({ catalogId, on, title, comment }) => (
                <li key={comment.id}>
                  <Link
                    href={routesOf(catalogId)[on.kind](on.id)}
                    prefetch={false}
                    className="block space-y-1 px-3 py-2.5 -outline-offset-2 hover:bg-hover"
                  >
                    <p className="truncate font-medium">{title}</p>
                    <div className="line-clamp-4">
                      <CommentText comment={comment} />
                    </div>
                    <p className="wrap-anywhere text-muted text-xs">
                      {comment.actor}, <TimeAgo at={comment.at} />
                    </p>
                  </Link>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Section>
  );
}
