import { unique } from '@/engine/base/collections';
import { count } from '@/engine/base/prose';
import { headlineOf, messageIn } from '@/server/automation/webhooks/message';
import { type Notice, noticeIn } from '@/server/core/outbox/notice';
import type { Delivery } from '@/server/platform/db/generated/client';

interface Content {
  /** It holds no catalog text. */
  headline: string;
  isTest: boolean;
  scanId: number | null;
}

/** What a row of the outbox carries, whoever it is for. */
export function contentOf(row: Pick<Delivery, 'webhookId' | 'message'>): Content {
  if (row.webhookId === null) {
    const notice = noticeIn(row);
    return { headline: describeNotice(notice), isTest: notice.type === 'test', scanId: null };
  }
  const message = messageIn(row);
  const part = message.parts > 1 ? ` (part ${message.part} of ${message.parts})` : '';
  return { headline: headlineOf(message) + part, isTest: message.type === 'test', scanId: message.scanId };
}

function describeNotice(notice: Notice): string {
  switch (notice.type) {
    case 'assigned':
      return `${count(unique(notice.ids).length, 'finding')} assigned`;
    case 'owned':
      return `${count(unique(notice.ids).length, 'finding')} for an owner with no account`;
    case 'mentioned':
      return 'A mention';
    case 'invited':
      return 'An invitation';
    case 'digest':
      return 'The digest of what is due';
    case 'test':
      return 'A test message';
    default:
      return headlineOf(notice);
  }
}
