import type { ReactNode } from 'react';

interface PageBarProps {
  title?: string;
  actions?: ReactNode;
  children?: ReactNode;
}

export function PageBar({ title, actions, children }: PageBarProps): ReactNode {
  return (
    <div className="flex h-12 shrink-0 items-center gap-3 border-b px-5">
      {title && <PageTitle>{title}</PageTitle>}
      {children}
      <div className="ml-auto flex shrink-0 items-center gap-2">{actions}</div>
    </div>
  );
}

export function PageTitle({ children }: { children: ReactNode }): ReactNode {
  return <h1 className="shrink-0 font-semibold text-[15px]">{children}</h1>;
}

/** The part of a page that scrolls. */
export function PageBody({ children }: { children: ReactNode }): ReactNode {
  return <div className="relative min-h-0 flex-1 overflow-y-auto">{children}</div>;
}
