import type { ReactNode } from 'react';

/** A view's answer in a sentence, with its main action. */
export function ViewHeading({
  title,
  action,
  children,
}: {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="flex items-start justify-between gap-6">
      <div className="min-w-0 space-y-1 wrap-anywhere">
        <h2 className="font-semibold text-xl tracking-tight">{title}</h2>
        <p className="max-w-3xl text-muted">{children}</p>
      </div>
      {action}
    </div>
  );
}
