import { AlarmClock, Calendar } from 'lucide-react';
import type { ReactNode } from 'react';
import { Chip } from '@/components/shared/ui/chip';
import { daysUntil, describeDue, SOON_DAYS } from '@/engine/findings/due-dates';

/** In UTC, or a reader to the east would see the next day. */
export function formatDueDay(dueAt: string): string {
  return new Date(dueAt).toLocaleDateString('en', { dateStyle: 'medium', timeZone: 'UTC' });
}

/** Nothing for a date that is far off, unless `showsAny`. */
export function DueChip({ dueAt, showsAny }: { dueAt: string | null; showsAny?: boolean }): ReactNode {
  if (dueAt === null) return null;
  const days = daysUntil(Date.parse(dueAt), Date.now());
  const date = `Due ${formatDueDay(dueAt)}`;
  if (days > SOON_DAYS) return showsAny && <Chip icon={Calendar}>{date}</Chip>;
  return (
    <Chip icon={days < 0 ? AlarmClock : Calendar} tone={days < 0 ? 'critical' : 'medium'} title={date}>
      {describeDue(days)}
    </Chip>
  );
}
