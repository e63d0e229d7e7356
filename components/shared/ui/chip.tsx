import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

export const TONES = {
  neutral: 'bg-hover text-muted',
  accent: 'bg-accent-soft text-accent',
  critical: 'bg-critical-soft text-critical',
  high: 'bg-high-soft text-high',
  medium: 'bg-medium-soft text-medium',
  good: 'bg-good-soft text-good',
};

export type Tone = keyof typeof TONES;

interface ChipProps extends ComponentProps<'span'> {
  tone?: Tone;
  icon?: LucideIcon;
}

export function Chip({ tone = 'neutral', icon: Icon, className, children, ...props }: ChipProps): ReactNode {
  return (
    <span
      className={clsx(
        'inline-flex h-5 max-w-full shrink-0 items-center gap-1 overflow-hidden whitespace-nowrap rounded px-1.5 font-medium text-xs',
        TONES[tone],
        className,
      )}
      {...props}
    >
      {Icon && <Icon className="size-3" />}
      {children}
    </span>
  );
}

export function Key({ children }: { children: ReactNode }): ReactNode {
  return (
    <kbd className="inline-block min-w-4.5 rounded border bg-canvas px-1 text-center font-sans text-[11px] text-muted leading-4">
      {children}
    </kbd>
  );
}
