import { formatNumber, listOf } from '@/engine/base/prose';
import type { Leftover } from './plan';

/** "models/orders.sql:12". */
export function whereIs({ path, line }: Pick<Leftover, 'path' | 'line'>): string | null {
  return path && line ? `${path}:${line}` : path;
}

export function forWhom(owners: readonly string[]): string {
  return owners.length > 0 ? `for ${listOf(owners)}` : 'with no owner';
}

/** A Markdown list. The cap keeps a body below GitHub's limit. */
export function cappedList(lines: readonly string[], most = 40): string {
  const rest = lines.length > most ? [`and ${formatNumber(lines.length - most)} more`] : [];
  return [...lines.slice(0, most), ...rest].map((line) => `- ${line}`).join('\n');
}
