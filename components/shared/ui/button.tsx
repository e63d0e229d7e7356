import clsx from 'clsx';
import Link from 'next/link';
import type { ComponentProps, ReactNode } from 'react';
import { useRefusal } from '@/components/shared/use-session';
import type { Permission } from '@/engine/base/permissions';

const LOOKS = {
  primary: 'border-transparent bg-accent-solid text-white hover:brightness-110',
  plain: 'bg-surface hover:bg-hover',
  ghost: 'border-transparent text-muted hover:bg-hover hover:text-ink',
  danger: 'border-critical bg-critical-soft text-critical',
};

type Look = keyof typeof LOOKS;

/** For links that look like buttons. */
export function buttonClass(look: Look = 'plain'): string {
  return clsx(
    'inline-flex h-7 shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md border px-2.5 font-medium disabled:opacity-50',
    LOOKS[look],
  );
}

export function ButtonLink({ look, ...props }: ComponentProps<typeof Link> & { look?: Look }): ReactNode {
  return <Link className={buttonClass(look)} {...props} />;
}

interface ButtonProps extends ComponentProps<'button'> {
  look?: Look;
  /** Without it, the button is disabled and names the role that it needs. */
  needs?: Permission;
}

export function Button({ look, needs, className, ...props }: ButtonProps): ReactNode {
  const refusal = useRefusal(needs);
  return (
    <button
      type="button"
      className={clsx(buttonClass(look), className)}
      {...props}
      {...(refusal && { disabled: true, title: refusal })}
    />
  );
}

export function IconButton({
  label,
  className,
  ...props
}: ComponentProps<typeof Button> & { label: string }): ReactNode {
  return (
    <Button
      look="ghost"
      aria-label={label}
      title={label}
      className={clsx('w-7 px-0!', className)}
      {...props}
    />
  );
}
