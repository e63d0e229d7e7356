import { DAY, parseDuration } from '@/engine/base/duration';

/** How long an asset keeps its data. */
export interface Retention {
  /** As it was stated, such as "1 year", with a spelled number in digits. */
  text: string;
  /** A month or a year counts as its longest. Infinite where nothing is ever deleted. */
  days: number;
}

const FOR_EVER = /^(indefinite(ly)?|for ?ever|permanent(ly)?|unlimited|infinite)$/i;
const IN_CALENDAR_UNITS = /\d[ -]?(mo|q|y)|^p[\d.]+m/i;

const UNITS = 'one two three four five six seven eight nine'.split(' ');
const TEENS = 'ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(' ');
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const NUMBERS = new Map([
  ['a', 1],
  ...[...UNITS, ...TEENS].map((word, at) => [word, at + 1] as const),
  ...TENS.map((word, at) => [word, (at + 2) * 10] as const),
]);
const SPELLED = new RegExp(
  `\\b(?:(?:${TENS.join('|')})[ -](?:${UNITS.join('|')})|${[...NUMBERS.keys()].join('|')})\\b`,
  'gi',
);

function inDigits(text: string): string {
  return text.replace(SPELLED, (spelled) => {
    const words = spelled.toLowerCase().split(/[ -]/);
    return String(words.reduce((sum, word) => sum + (NUMBERS.get(word) ?? 0), 0));
  });
}

export function parseRetention(stated: string): Retention | null {
  const text = inDigits(stated.trim());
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
