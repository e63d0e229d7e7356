import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useRef, useState } from 'react';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { ErrorNotice } from '@/components/shared/ui/notice';
import { useShortcut } from '@/components/shared/ui/use-shortcut';
import { useSession } from '@/components/shared/use-session';
import { unique } from '@/engine/base/collections';
import { splitAtMentions } from '@/engine/base/mentions';
import { listOf } from '@/engine/base/prose';
import type { Subject } from '@/server/core/comments/subject';
import { MentionInput } from './mention-input';

/** What is typed lasts as long as the tab does, so it outlives a look at another page and a new sign-in. */
function useDraft(key: string): [string, (text: string) => void] {
  const [draft, setDraft] = useState(() => sessionStorage.getItem(key) ?? '');
  const keep = (text: string): void => {
    setDraft(text);
    if (text === '') sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, text);
  };
  return [draft, keep];
}

export function CommentForm({ on }: { on: Subject }): ReactNode {
  const { catalogId } = useCatalog();
  const trpc = useTRPC();
  const input = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useDraft(`lineament.comment.${catalogId}.${on.id}.${useSession().person?.id}`);
  const people = useQuery(trpc.comments.people.queryOptions({ catalogId })).data ?? [];
  const add = useMutation(
    trpc.comments.add.mutationOptions({
      ...INLINE_ERROR,
      // Whatever was typed while it was being sent stays.
      onSuccess(_, sent) {
        const typed = input.current?.value ?? sent.text;
        setText(typed.startsWith(sent.text) ? typed.slice(sent.text.length) : typed);
      },
    }),
  );
  useShortcut('c', () => input.current?.focus());

  const isEmpty = text.trim() === '';
  const submit = (): void => {
    if (!isEmpty && !add.isPending) add.mutate({ catalogId, on, text });
  };
  const mentioned = unique(splitAtMentions(text, people).flatMap(({ person }) => person?.name ?? []));
  return (
    <div className="mb-4 space-y-2">
      <MentionInput ref={input} value={text} people={people} onChange={setText} onSubmit={submit} />
      <ErrorNotice error={add.error} />
      <div className="flex items-center justify-between gap-3">
        <p aria-live="polite" className="wrap-anywhere text-muted text-xs">
          {mentioned.length > 0 && `Mentions ${listOf(mentioned)}`}
        </p>
        <Button title="Ctrl Enter" disabled={isEmpty || add.isPending} onClick={submit}>
          Comment
        </Button>
      </div>
    </div>
  );
}
