import Link from 'next/link';
import type { ReactNode } from 'react';
import { useCatalog } from '@/components/shared/catalog-context';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';
import { capitalize } from '@/engine/base/prose';
import type { Coverage } from '@/engine/change/review';
import { describeTerm, percentOf } from '@/engine/change/wording';

const ROW_CLASS = 'grid grid-cols-[0.75rem_2.5rem_minmax(0,1fr)] items-baseline gap-2 px-3 py-2';

/** The score as the sum that it is. */
export function CoverageTerms({ coverage: { score, terms } }: { coverage: Coverage }): ReactNode {
  const { routes } = useCatalog();
  const inventory = (
    <Link href={routes.policy} className="hover:underline">
      Edit the inventory
    </Link>
  );
  return (
    <Section title="Coverage" aside={inventory}>
      <ul className={BOX_CLASS}>
        {terms.map((term, at) => (
          <li key={term.name} className={ROW_CLASS}>
            <span className="text-muted">{at > 0 && '×'}</span>
            <span className="text-right font-medium tabular-nums">{percentOf(term.share)}</span>
            <span className="text-muted">{capitalize(describeTerm(term))}</span>
          </li>
        ))}
        <li className={`${ROW_CLASS} bg-canvas`}>
          <span className="text-muted">=</span>
          <span className="text-right font-semibold tabular-nums">{percentOf(score)}</span>
          <span className="text-muted">
            For information only. A low score does not block a change, but a blind spot does.
          </span>
        </li>
      </ul>
    </Section>
  );
}
