import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';

export function ScrollBox({ className, ...props }: ComponentProps<'div'>): ReactNode {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
  return <div tabIndex={0} className={clsx('overflow-auto -outline-offset-2', className)} {...props} />;
}
