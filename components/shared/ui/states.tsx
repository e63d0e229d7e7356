import { CircleAlert, Lock, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { explainError, isForbidden } from '@/components/shared/api/trpc';
import { Button } from './button';

export function EmptyState({
  icon: Icon,
  title,
  action,
  children,
}: {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="mx-auto flex w-full max-w-lg flex-col items-center gap-2 px-6 py-20 text-center">
      <span className="mb-1 rounded-xl border bg-canvas p-3 text-muted">
        <Icon className="size-5" />
      </span>
      <h2 className="font-semibold text-base">{title}</h2>
      <div className="w-full text-muted">{children}</div>
      {action && <div className="mt-3 flex gap-2">{action}</div>}
    </div>
  );
}

const SKELETON_WIDTHS = ['w-2/5', 'w-4/5', 'w-3/5', 'w-2/3'];

export function Loading(): ReactNode {
  return (
    <div role="status" aria-label="Loading" className="space-y-4 p-6 motion-safe:animate-pulse">
      {SKELETON_WIDTHS.map((width) => (
        <div key={width} className={`h-4 rounded bg-hover ${width}`} />
      ))}
    </div>
  );
}

interface Query<Data> {
  data: Data | undefined;
  error: unknown;
  refetch(): unknown;
}

/** Shows a query's data, or else its loading or error state. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: Query<Data>;
  children: (data: Data) => ReactNode;
}): ReactNode {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return <Loading />;
  if (isForbidden(query.error))
    return (
      <EmptyState icon={Lock} title="Your role does not allow this">
        {explainError(query.error)} An admin can change your role.
      </EmptyState>
    );
  return (
    <EmptyState
      icon={CircleAlert}
      title="This could not be loaded"
      action={<Button onClick={() => query.refetch()}>Try again</Button>}
    >
      <p role="alert">{explainError(query.error)}</p>
    </EmptyState>
  );
}

export function ShowMore({
  query,
}: {
  query: { hasNextPage: boolean; fetchNextPage(): unknown };
}): ReactNode {
  if (!query.hasNextPage) return null;
  return (
    <div className="p-4 text-center">
      <Button onClick={() => query.fetchNextPage()}>Show earlier ones</Button>
    </div>
  );
}
