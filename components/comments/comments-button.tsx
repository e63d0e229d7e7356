import { MessageSquare } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/shared/ui/button';
import { count } from '@/engine/base/prose';
import type { Subject } from '@/server/core/comments/subject';
import { TIMELINE_ID } from './timeline';
import { useComments } from './use-comments';

/** The history is at the foot of a long page, so this says at its head that there is something to read. */
export function CommentsButton({ on }: { on: Subject }): ReactNode {
  const { length } = useComments(on).comments.filter(({ isRemoved }) => !isRemoved);
  if (length === 0) return null;
  return (
    <Button
      look="ghost"
      onClick={() =>
        document.getElementById(TIMELINE_ID)?.firstElementChild?.scrollIntoView({ block: 'center' })
      }
    >
      <MessageSquare /> {count(length, 'comment')}
    </Button>
  );
}
