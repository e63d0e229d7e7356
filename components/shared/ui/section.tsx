import type { ReactNode } from 'react';

export function Section({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="min-w-0">
      <div className="mb-2 flex min-h-7 items-center justify-between gap-x-3 max-md:flex-wrap">
        <h2 className="font-semibold">{title}</h2>
        <div className="text-muted">{aside}</div>
      </div>
      {children}
    </section>
  );
}

export const BOX_CLASS = 'divide-y overflow-hidden rounded-lg border';

export function Facts({ facts }: { facts: readonly (readonly [string, ReactNode])[] }): ReactNode {
  return (
    <dl className="grid grid-cols-[7rem_minmax(0,1fr)] gap-x-3 gap-y-2">
      {facts.map(([term, value], index) =>
        value ? (
          <div key={index} className="contents">
            <dt className="text-muted">{term}</dt>
            <dd>{value}</dd>
          </div>
        ) : null,
      )}
    </dl>
  );
}
