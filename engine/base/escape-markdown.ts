import { printable } from './printable';

/** Catalog text stays text: no markup, HTML, link or mention of somebody. */
export function escapeMarkdown(text: string): string {
  return printable(text)
    .replace(/[\\`*_[\]|~#!$]/g, '\\$&')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replace(/@|:(?=\/\/)|(?<=\bwww)(?=\.)/gi, '$&&#8203;')
    .replace(/^([-+]|\d+(?=[.)]))/, '&#8203;$1');
}
