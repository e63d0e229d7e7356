import type { ReactNode } from 'react';
import { useSession } from '@/components/shared/use-session';

/** For a new catalog, which the whole team would otherwise see from its first scan. */
export function LimitField({
  value,
  onChange,
}: {
  value: boolean;
  onChange(value: boolean): void;
}): ReactNode {
  if (!useSession().hasSignIn) return null;
  return (
    <label className="flex items-center gap-2">
      <input type="checkbox" checked={value} onChange={({ target }) => onChange(target.checked)} />
      Show it only to admins until I choose its members
    </label>
  );
}
