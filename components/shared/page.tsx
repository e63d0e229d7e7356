import type { ReactNode } from 'react';

interface PageBarProps {
  title?: string;
  actions?: ReactNode;
  children?: ReactNode;
}

export function PageBar({ title, actions, children }: PageBarProps): ReactNode {
  return (
    <div className="flex min-h-12 shrink-0 items-center gap-x-3 gap-y-2 border-b px-5 py-2 max-lg:flex-wrap">
      {title && <PageTitle>{title}</PageTitle>}
      {children}
      <div className="ml-auto flex max-w-full shrink-0 flex-wrap items-center gap-2 empty:hidden">
        {actions}
      </div>
    </div>
  );
}

export function PageTitle({ children }: { children: ReactNode }): ReactNode {
  return <h1 className="shrink-0 font-semibold text-[15px]">{children}</h1>;
}

/** The part of a page that scrolls. A phone has no room for bars that stay, so there the whole page does. */
export function PageBody({ children }: { children: ReactNode }): ReactNode {
  return <div className="relative md:min-h-0 md:flex-1 md:overflow-y-auto">{children}</div>;
}
