import { capitalize, formatNumber } from '@/engine/base/prose';
import { printable } from '@/engine/base/untrusted-text';
import type { Item, Letter, List } from './letter';

type Line = string | null | undefined | false;

/** No text can start a line of its own, and so pass for ours. */
const block = (...lines: Line[]): string => lines.flatMap((line) => (line ? printable(line) : [])).join('\n');

export function letterText(letter: Letter): string {
  const { context, heading, paragraphs, quote, lists = [], action, footer, settingsUrl } = letter;
  const blocks = [
    block(heading, context && `Catalog: ${context}`),
    ...paragraphs.map((paragraph) => block(paragraph)),
    block(...(quote?.split(/\r?\n/).map((line) => `> ${line}`) ?? [])),
    ...lists.flatMap(listBlocks),
    block(action && `${action.label}: ${action.url}`),
    block('-- ', footer, settingsUrl && `Choose which emails you get: ${settingsUrl}`),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function listBlocks({ title, items, unlisted }: List): string[] {
  return [
    block(title && `== ${title} ==`),
    ...items.map(itemBlock),
    block(unlisted > 0 && `And ${formatNumber(unlisted)} more.`),
  ];
}

function itemBlock({ title, url, severity, facts, paragraphs }: Item): string {
  const standing = [...(severity ? [capitalize(severity)] : []), ...facts].join(' · ');
  return block(`* ${title}`, ...[standing, ...paragraphs, url].map((line) => line && `  ${line}`));
}
