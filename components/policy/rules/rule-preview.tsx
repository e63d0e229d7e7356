import { keepPreviousData, useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import type { ReactNode } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Loaded } from '@/components/shared/ui/states';
import { count } from '@/engine/base/prose';
import { describeRule, type Rule } from '@/engine/policy/rules';
import type { RuleView } from '@/engine/reports/views/rules-view';
import { RuleOutcome } from './rule-outcome';
import { RuleStateChip } from './rule-state-chip';

/** What a rule would catch in the last scan's catalog. */
export function RulePreview({ rule }: { rule: Rule }): ReactNode {
  const { catalogId } = useCatalog();
  // Its name and severity change nothing of what it catches, so typing them asks nothing.
  const asked: Rule = { ...rule, name: 'Draft', severity: 'high' };
  const query = useQuery(
    useTRPC().rules.preview.queryOptions({ catalogId, rule: asked }, { placeholderData: keepPreviousData }),
  );
  return (
    <div className="space-y-3">
      <p className="wrap-anywhere font-semibold text-[15px]">{describeRule(rule)}</p>
      <Loaded query={query}>
        {(view) => (
          <div
            aria-busy={query.isPlaceholderData}
            className={clsx('space-y-2', query.isPlaceholderData && 'opacity-60')}
          >
            <p role="status" className="flex items-center gap-2 font-medium">
              <RuleStateChip state={view.state} /> {verdictOf(view)}
            </p>
            <RuleOutcome view={view} isDraft />
          </div>
        )}
      </Loaded>
    </div>
  );
}

function verdictOf({ state, breachCount }: RuleView): string {
  if (state === 'broken') return `It gives ${count(breachCount, 'finding')}.`;
  return state === 'holds' ? 'It gives no finding today.' : 'It gives no finding, and proves nothing yet.';
}
