import { DAY, parseDuration } from '@/engine/base/duration';

/** How long an asset keeps its data. */
export interface Retention {
  /** As it was stated, such as "1 year". */
  text: string;
  /** A month or a year counts as its longest. Infinite where nothing is ever deleted. */
  days: number;
}

const FOR_EVER = /^(indefinite(ly)?|for ?ever|permanent(ly)?|unlimited|infinite)$/i;
const IN_CALENDAR_UNITS = /\d[ -]?(mo|q|y)|^p[\d.]+m/i;

export function parseRetention(stated: string): Retention | null {
  const text = stated.trim();
  if (FOR_EVER.test(text)) return { text: 'indefinitely', days: Number.POSITIVE_INFINITY };
  const span = parseDuration(text);
  return span === null ? null : { text, days: span / DAY };
}

/** People write 3 months for 90 days, and 12 months for a year, so neither is longer than the other. */
export function isLonger(kept: Retention, allowed: Pick<Retention, 'days'>): boolean {
  return kept.days * (IN_CALENDAR_UNITS.test(kept.text) ? 30 : 31) > allowed.days * 31;
}

/** Completes "It is kept". */
export function describeRetention({ text, days }: Retention): string {
  return Number.isFinite(days) ? `for ${text}` : text;
}
