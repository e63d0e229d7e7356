import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

interface DisclosureButtonProps extends Omit<ComponentProps<'button'>, 'onToggle'> {
  isOpen: boolean;
  onToggle(isOpen: boolean): void;
}

/** The part of a row that opens its details. */
export function DisclosureButton({
  isOpen,
  onToggle,
  className,
  children,
  ...props
}: DisclosureButtonProps): ReactNode {
  return (
    <button
      type="button"
      aria-expanded={isOpen}
      onClick={() => onToggle(!isOpen)}
      className={clsx(
        'flex min-w-0 flex-1 items-center gap-2 self-stretch text-left -outline-offset-2',
        className,
      )}
      {...props}
    >
      <ChevronRight className={clsx('text-muted', isOpen && 'rotate-90')} />
      {children}
    </button>
  );
}
