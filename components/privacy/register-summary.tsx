import clsx from 'clsx';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { inboxSearch } from '@/components/findings/inbox/use-inbox';
import { useCatalog } from '@/components/shared/catalog-context';
import { count, formatNumber } from '@/engine/base/prose';
import { DATA_CLASSES } from '@/engine/privacy/data-classes';
import type { RegisterPage } from '@/engine/reports/views/register-view';
import { ClassMark } from './class-mark';
import { useRegisterFilter } from './use-register-filter';

const PRIVACY_FINDINGS = inboxSearch({
  detector: ['pii-regression', 'privacy-convergence', 'join-risk', 'exposed-samples'],
});

export function RegisterSummary({ page }: { page: RegisterPage }): ReactNode {
  const { routes } = useCatalog();
  const { columns, tables, identifiers, missingLabels } = page.whole;
  const identify = identifiers === 0 ? 'None identifies' : count(identifiers, 'identifies', 'identify');
  const lack = missingLabels === 0 ? 'none lacks' : count(missingLabels, 'lacks', 'lack');
  return (
    <div className="space-y-4">
      <div className="space-y-1.5">
        <h2 className="font-semibold text-xl tracking-tight">
          {count(columns, 'column')} in {count(tables, 'table')} {columns === 1 ? 'holds' : 'hold'} personal
          data.
        </h2>
        <p className="text-muted">
          {identify} a person directly, and {lack} a required label. {describeUnread(page.unread)}{' '}
          <Link href={routes.inbox(PRIVACY_FINDINGS)} className="text-accent underline underline-offset-2">
            See the privacy findings
          </Link>
        </p>
      </div>
      <ClassTiles counts={page.facets.class} />
    </div>
  );
}

export function describeUnread(datasets: number): string {
  return datasets === 0
    ? ''
    : `${count(datasets, 'dataset has', 'datasets have')} no schema, and may hold more.`;
}

function ClassTiles({ counts }: { counts: RegisterPage['facets']['class'] }): ReactNode {
  const { filter, toggle } = useRegisterFilter();
  const amounts = new Map(counts.map(({ value, count: amount }) => [value, amount]));
  return (
    <fieldset aria-label="Class" className="flex flex-wrap gap-2">
      {DATA_CLASSES.filter((one) => amounts.has(one) || filter.class.includes(one)).map((dataClass) => {
        const isChosen = filter.class.includes(dataClass);
        return (
          <button
            key={dataClass}
            type="button"
            aria-pressed={isChosen}
            onClick={() => toggle('class', dataClass)}
            className={clsx(
              'grid min-w-28 gap-0.5 rounded-lg border px-3 py-2 text-left',
              isChosen ? 'border-accent bg-accent-soft text-accent ring-1 ring-accent' : 'hover:bg-hover',
            )}
          >
            <span className={clsx('text-xs', !isChosen && 'text-muted')}>
              <ClassMark dataClass={dataClass} />
            </span>
            <span className="font-semibold text-lg tabular-nums">
              {formatNumber(amounts.get(dataClass) ?? 0)}
            </span>
          </button>
        );
      })}
    </fieldset>
  );
}
