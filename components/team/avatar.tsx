import type { ReactNode } from 'react';

/** Initials, for beside the name. */
export function Avatar({ name }: { name: string }): ReactNode {
  const initials = name.split(' ', 2).map((word) => /[\p{L}\p{N}]/u.exec(word)?.[0]);
  return (
    <span
      aria-hidden
      className="flex size-6 shrink-0 items-center justify-center overflow-hidden rounded-full bg-accent-soft font-semibold text-[10px] text-accent uppercase"
    >
      {initials.join('')}
    </span>
  );
}
