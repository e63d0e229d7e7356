import { html } from 'hono/html';
import { capitalize, formatNumber } from '@/engine/base/prose';
import type { Severity } from '@/engine/base/severity';
import { printable } from '@/engine/base/untrusted-text';
import type { Item, Letter, Link, List } from './letter';

// The `html` tag escapes every value. Mail programs drop style sheets, and Outlook lays out only tables, so the
// styles are inline. Nothing is loaded from anywhere.

type Html = ReturnType<typeof html>;

const INK = '#1b1b22';
const MUTED = '#5d5d6b';
const ACCENT = '#5149d9';
const LINE = '1px solid #e5e5eb';
const TEXT = `font:14px/1.5 -apple-system,BlinkMacSystemFont,'Segoe UI',Roboto,Helvetica,Arial,sans-serif;color:${INK};word-break:break-word`;
const SMALL = `font-size:12px;color:${MUTED}`;
const CHIPS: Record<Severity, string> = {
  critical: 'color:#b91c3c;background:#fdecef',
  high: 'color:#ad400b;background:#fff0e5',
  medium: 'color:#825a00;background:#fdf5dc',
  low: `color:${MUTED};background:#f1f1f5`,
};

export function letterHtml(letter: Letter): string {
  const { subject, context, heading, paragraphs, quote, lists = [], action, footer, settingsUrl } = letter;
  return String(html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${printable(subject)}</title>
</head>
<body style="margin:0;padding:24px 12px;background:#f7f7f9">
<table role="presentation" align="center" width="100%" cellpadding="0" cellspacing="0" style="max-width:600px">
<tr><td style="${TEXT};padding:0 4px 12px;color:${MUTED}">
<b style="color:${ACCENT}">Lineament</b>${context && ` · ${printable(context)}`}
</td></tr>
<tr><td style="${TEXT};padding:24px;background:#ffffff;border:${LINE};border-radius:10px">
<h1 style="margin:0;font-size:19px;line-height:1.3;font-weight:600">${printable(heading)}</h1>
${paragraphs.map((paragraph) => html`<p style="margin:10px 0 0">${printable(paragraph)}</p>`)}
${quote && quoteHtml(quote)}
${lists.map(listHtml)}
${action && buttonHtml(action)}
</td></tr>
<tr><td style="${TEXT};${SMALL};padding:12px 4px 0">
${printable(footer)}
${settingsUrl && html`<a href="${settingsUrl}" style="color:${MUTED}">Choose which emails you get</a>.`}
</td></tr>
</table>
</body>
</html>`);
}

function quoteHtml(quote: string): Html {
  const lines = quote.split(/\r?\n/).map((line, index) => html`${index > 0 && html`<br>`}${printable(line)}`);
  return html`<blockquote style="margin:16px 0 0;padding:10px 14px;background:#f7f7f9;border-left:3px solid #c9c9d3">${lines}</blockquote>`;
}

function listHtml({ title, items, unlisted }: List): Html {
  return html`${title && html`<h2 style="margin:24px 0 0;font-size:14px;font-weight:600">${printable(title)}</h2>`}
<table role="presentation" width="100%" cellpadding="0" cellspacing="0" style="margin-top:${title ? 8 : 16}px;border-bottom:${LINE}">
${items.map(itemHtml)}
</table>
${unlisted > 0 && html`<p style="margin:10px 0 0;color:${MUTED}">And ${formatNumber(unlisted)} more.</p>`}`;
}

function itemHtml({ title, url, severity, facts, paragraphs }: Item): Html {
  const chip =
    severity &&
    html`<span style="${CHIPS[severity]};padding:2px 6px;border-radius:4px;font-weight:600">${capitalize(severity)}</span>&nbsp; `;
  const name = printable(title);
  return html`<tr><td style="${TEXT};padding:12px 0;border-top:${LINE}">
<div style="${SMALL};padding-bottom:4px">${chip}${printable(facts.join(' · '))}</div>
<div style="font-weight:600">${url ? html`<a href="${url}" style="color:${ACCENT};text-decoration:none">${name}</a>` : name}</div>
${paragraphs.map((paragraph) => html`<div style="padding-top:2px;color:${MUTED}">${printable(paragraph)}</div>`)}
</td></tr>`;
}

function buttonHtml({ label, url }: Link): Html {
  return html`<table role="presentation" cellpadding="0" cellspacing="0" style="margin-top:20px">
<tr><td style="${TEXT};background:${ACCENT};border-radius:6px;padding:8px 16px">
<a href="${url}" style="color:#ffffff;font-weight:600;text-decoration:none">${label}</a>
</td></tr>
</table>`;
}
