import type { ReactNode } from 'react';
import { Button } from '@/components/shared/ui/button';
import { ProgressBar } from '@/components/shared/ui/progress-bar';
import type { Progress } from '@/engine/risk/progress';

interface JobProgressProps {
  progress: Progress | undefined;
  onCancel(): void;
}

/** It fades in late, so that a quick job does not flash, and takes no room, so that nothing moves. */
export function JobProgress({ progress, onCancel }: JobProgressProps): ReactNode {
  return (
    <div className="sticky top-0 z-10 h-0 print:hidden">
      <div className="mx-auto flex max-w-sm translate-y-4 items-center gap-3 rounded-lg border border-line-strong bg-surface px-3 py-2 starting:opacity-0 shadow-xl transition-opacity delay-300">
        <ProgressBar {...(progress ?? { label: 'Working', fraction: 0 })} />
        <Button onClick={onCancel}>Cancel</Button>
      </div>
    </div>
  );
}
