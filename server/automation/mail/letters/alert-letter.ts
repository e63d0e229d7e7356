import { formatMoment } from '@/engine/base/duration';
import { describeLapse } from '@/server/automation/alerts/describe-lapse';
import type { Links } from '@/server/automation/links';
import { headlineOf, nextStepOf } from '@/server/automation/webhooks/message';
import type { Alert } from '@/server/core/outbox/notice';
import type { Item, Letter } from './letter';

/** People and destinations get the same, but for the footer. */
export function alertLetter(alert: Alert, context: string, links: Links | null): Omit<Letter, 'footer'> {
  const heading = headlineOf(alert);
  const common = {
    subject: `[${context}] ${heading}`,
    context,
    heading,
    action: links && nextStepOf(alert, links),
  };
  if (alert.type === 'scan-failed') {
    const when = formatMoment(Date.parse(alert.at));
    return {
      ...common,
      paragraphs: [
        `It failed at ${when}, so the findings are still those of the last good scan. The schedule keeps trying, and you will not get an email for each try.`,
      ],
      quote: alert.error,
    };
  }
  const items = alert.lapses.map((lapse): Item => {
    const { facts, reason } = describeLapse(lapse);
    const url = (lapse.findingId && links?.finding(lapse.findingId)) || null;
    return { title: lapse.title, url, severity: null, facts, paragraphs: [reason] };
  });
  return {
    ...common,
    paragraphs: [
      'When an exception ends, what it set aside counts again. Fix the cause, or renew the exception.',
    ],
    lists: [{ title: null, items, unlisted: alert.total - items.length }],
  };
}
