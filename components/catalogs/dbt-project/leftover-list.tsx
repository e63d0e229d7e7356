import Link from 'next/link';
import type { ReactNode } from 'react';
import { useCatalog } from '@/components/shared/catalog-context';
import { CappedList } from '@/components/shared/ui/capped';
import { listOf } from '@/engine/base/prose';
import type { Leftover } from '@/engine/dbt-fix/plan';
import { whereIs } from '@/engine/dbt-fix/wording';

export function LeftoverList({
  title,
  leftovers,
}: {
  title: string;
  leftovers: readonly Leftover[];
}): ReactNode {
  const { routes } = useCatalog();
  if (leftovers.length === 0) return null;
  return (
    <div>
      <h3 className="mb-1.5 font-medium text-muted">{title}</h3>
      <CappedList items={leftovers} max={6}>
        {({ name, asset, path, line, reason, owners }) => (
          <li key={`${asset} ${path} ${line} ${reason}`} className="flex justify-between gap-4 px-3 py-2">
            <div className="min-w-0">
              <p className="flex flex-wrap items-baseline gap-x-2 font-medium">
                {asset ? (
                  <Link href={routes.asset(asset)} prefetch={false} className="hover:underline">
                    {name}
                  </Link>
                ) : (
                  name
                )}
                {path && (
                  <span className="break-all font-mono font-normal text-muted text-xs">
                    {whereIs({ path, line })}
                  </span>
                )}
              </p>
              <p className="text-muted">{reason}</p>
            </div>
            <span className="max-w-56 shrink-0 text-right text-muted">{listOf(owners) || 'No owner'}</span>
          </li>
        )}
      </CappedList>
    </div>
  );
}
