import { Progress } from 'radix-ui';
import type { ReactNode } from 'react';

export function ProgressBar({ label, fraction }: { label: string; fraction: number }): ReactNode {
  const percent = Math.min(100, Math.round(fraction * 100));
  return (
    <div className="min-w-0 flex-1 space-y-1.5 text-left">
      <p className="flex justify-between gap-4 text-muted text-xs">
        <span className="truncate">{label}</span>
        <span className="tabular-nums">{percent}%</span>
      </p>
      <Progress.Root
        value={percent}
        aria-label={label}
        className="h-1.5 overflow-hidden rounded-full bg-line"
      >
        <Progress.Indicator
          className="h-full min-w-1.5 rounded-full bg-accent motion-safe:transition-[width]"
          style={{ width: `${percent}%` }}
        />
      </Progress.Root>
    </div>
  );
}
