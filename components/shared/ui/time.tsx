import { type ReactNode, useEffect, useState } from 'react';

const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;
const UNITS = [
  ['day', DAY],
  ['hour', 60 * MINUTE],
  ['minute', MINUTE],
] as const;

const relative = new Intl.RelativeTimeFormat('en');

export function formatTime(at: string): string {
  return new Date(at).toLocaleString('en', { dateStyle: 'medium', timeStyle: 'short' });
}

export function formatDay(at: string): string {
  return new Date(at).toLocaleDateString('en', { dateStyle: 'medium' });
}

export function TimeAgo({ at }: { at: string }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), MINUTE / 2);
    return () => clearInterval(timer);
  }, []);
  const age = now - Date.parse(at);
  const unit = UNITS.find(([, length]) => age >= length);
  return (
    <time dateTime={at} title={formatTime(at)}>
      {unit ? relative.format(-Math.floor(age / unit[1]), unit[0]) : 'just now'}
    </time>
  );
}
