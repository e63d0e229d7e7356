import { platformName } from '@/engine/catalog/platforms';
import type { Links } from '@/server/automation/links';
import { headlineOf, type Message, nextStepOf, totalOf } from '@/server/automation/webhooks/message';
import { alertLetter } from './alert-letter';
import { type Item, type Letter, TEST_LETTER } from './letter';

const FOOTER =
  "You get this because an admin added this address to the catalog's destinations, on its Automation page.";

export function destinationLetter(message: Message, links: Links | null): Letter {
  const context = message.catalog.name;
  if (message.type === 'test') return { ...TEST_LETTER, context, footer: FOOTER };
  if (message.type === 'scan-failed' || message.type === 'lapsing')
    return { ...alertLetter(message, context, links), footer: FOOTER };
  const heading = headlineOf(message);
  const items = message.findings.map(
    ({ id, title, severity, news, asset, summary }): Item => ({
      ...{ title, severity, url: links?.finding(id) ?? null },
      facts: [`${platformName(asset.platform)} ${asset.name}`, news],
      paragraphs: [summary],
    }),
  );
  return {
    subject: `[${context}] ${heading}`,
    ...{ context, heading, paragraphs: [] },
    lists: items.length > 0 ? [{ title: null, items, unlisted: totalOf(message) - items.length }] : [],
    action: links && nextStepOf(message, links),
    footer: FOOTER,
  };
}
