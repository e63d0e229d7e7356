import * as z from 'zod';
import { MAX_COMMENT_LENGTH } from '@/engine/base/mentions';
import { addComment, listComments, listMentionable, removeComment } from '@/server/core/comments/comments';
import { listMyMentions } from '@/server/core/comments/my-mentions';
import { SUBJECT_KINDS } from '@/server/core/comments/subject';
import { requiredText, text } from '@/server/platform/input';
import { inCatalog, mutation, noInput, query, router, rowId } from './trpc';

const onSubject = inCatalog.extend({ on: z.object({ kind: z.enum(SUBJECT_KINDS), id: text(100) }) });

export const commentsRouter = router({
  list: query('read', onSubject, listComments),
  mentions: query('read', noInput, listMyMentions),
  people: query('comment', inCatalog, listMentionable),
  add: mutation(
    'comment',
    onSubject.extend({ text: requiredText(MAX_COMMENT_LENGTH, 'Write a comment first.') }),
    addComment,
  ),
  remove: mutation('comment', inCatalog.extend({ id: rowId }), removeComment),
});
