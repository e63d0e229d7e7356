import Link from 'next/link';
import type { ReactNode } from 'react';
import { useCatalog } from '@/components/shared/catalog-context';
import { InboxStatusChip, SeverityChip } from '@/components/shared/severity-chip';
import { BOX_CLASS } from '@/components/shared/ui/section';
import { describeRank } from '@/engine/findings/rank';
import type { FindingItem } from '@/server/core/findings/list-findings';

type Linked = Pick<FindingItem, 'id' | 'severity' | 'title'> & Partial<Pick<FindingItem, 'shelf' | 'rank'>>;

export function FindingLinks({ findings }: { findings: readonly Linked[] }): ReactNode {
  const { routes } = useCatalog();
  return (
    <ul className={`${BOX_CLASS} @container`}>
      {findings.map(({ id, severity, title, shelf, rank }) => (
        <li key={id}>
          <Link
            href={routes.finding(id)}
            prefetch={false}
            className="flex h-10 items-center gap-3 px-3 -outline-offset-2 hover:bg-hover"
          >
            <SeverityChip severity={severity} />
            <span title={title} className="min-w-0 flex-1 truncate font-medium">
              {title}
            </span>
            {shelf && shelf !== 'open' && <InboxStatusChip shelf={shelf} />}
            {rank && (
              <span className="@max-lg:hidden shrink-0 text-muted text-xs">{describeRank(rank)[0]}</span>
            )}
          </Link>
        </li>
      ))}
    </ul>
  );
}
