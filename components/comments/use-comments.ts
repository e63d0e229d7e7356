import { useQuery } from '@tanstack/react-query';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { useSession } from '@/components/shared/use-session';
import type { CommentView } from '@/server/core/comments/comments';
import type { Subject } from '@/server/core/comments/subject';

/** A console without sign-in has none, and does not ask. */
export function useComments(on: Subject): { comments: CommentView[]; error: unknown } {
  const { catalogId } = useCatalog();
  const { hasSignIn } = useSession();
  const { data, error } = useQuery(
    useTRPC().comments.list.queryOptions({ catalogId, on }, { enabled: hasSignIn }),
  );
  return { comments: data ?? [], error };
}
