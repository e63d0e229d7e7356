import { capitalize, formatNumber, truncate } from '@/engine/base/prose';
import { printable } from '@/engine/base/untrusted-text';
import { describeLapse } from '@/server/automation/alerts/describe-lapse';
import type { Links } from '@/server/automation/links';
import type { Lapse } from '@/server/core/outbox/notice';
import { type FindingNews, headlineOf, type Message, nextStepOf, totalOf } from './message';

// Catalog text goes only into `plain_text`, where Slack makes no mention, link or formatting of it.
// The rest, and the notification's `text`, is our own words.
// https://docs.slack.dev/reference/block-kit/composition-objects/text-object

const MAX_TEXT_LENGTH = 500;

function plain(text: string): object {
  const escaped = printable(truncate(text, MAX_TEXT_LENGTH).toWellFormed())
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
  return { type: 'plain_text', text: escaped, emoji: false };
}

const ours = (text: string): object => ({ type: 'mrkdwn', text, verbatim: true });

function blocksOf({ id, news, severity, title, summary }: FindingNews, links: Links | null): object[] {
  const status = `*${capitalize(severity)}*, ${news}`;
  return [
    { type: 'divider' },
    { type: 'section', text: plain(title) },
    {
      type: 'context',
      elements: [ours(links ? `${status} · <${links.finding(id)}|See the proof>` : status), plain(summary)],
    },
  ];
}

function lapseBlocksOf(lapse: Lapse): object[] {
  const { facts, reason } = describeLapse(lapse);
  return [
    { type: 'divider' },
    { type: 'section', text: plain(lapse.title) },
    { type: 'context', elements: [ours(facts.join(' · ')), plain(reason)] },
  ];
}

function detailsOf(message: Message, links: Links | null): { blocks: object[]; unlisted: number } {
  if (message.type === 'scan-failed')
    return { blocks: [{ type: 'section', text: plain(message.error) }], unlisted: 0 };
  if (message.type === 'lapsing')
    return { blocks: message.lapses.flatMap(lapseBlocksOf), unlisted: message.total - message.lapses.length };
  return {
    blocks: message.findings.flatMap((finding) => blocksOf(finding, links)),
    unlisted: message.type === 'findings' ? totalOf(message) - message.findings.length : 0,
  };
}

export function slackBody(message: Message, links: Links | null): object {
  const headline = headlineOf(message);
  const { blocks, unlisted } = detailsOf(message, links);
  const next = links && nextStepOf(message, links);
  const closing = [
    unlisted > 0 && `And ${formatNumber(unlisted)} more.`,
    next && `<${next.url}|${next.label}>`,
  ]
    .filter(Boolean)
    .join(' ');
  return {
    text: `Lineament: ${headline}`,
    unfurl_links: false,
    unfurl_media: false,
    blocks: [
      { type: 'section', text: ours(`*${headline}*`) },
      { type: 'context', elements: [plain(`Lineament · ${message.catalog.name}`)] },
      ...blocks,
      ...(closing ? [{ type: 'section', text: ours(closing) }] : []),
    ],
  };
}
