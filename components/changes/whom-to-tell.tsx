import clsx from 'clsx';
import type { ReactNode } from 'react';
import { CappedList } from '@/components/shared/ui/capped';
import { Section } from '@/components/shared/ui/section';
import { count, formatNumber } from '@/engine/base/prose';
import { inheritedRole } from '@/engine/change/wording';
import { type AffectedRow, groupRows, NO_OWNER } from '@/engine/reports/affected-list';
import { NO_FILTER, useAffectedFilter } from './affected/use-affected-filter';

/** Choosing an owner narrows the list to their assets, ready to be copied as a message. */
export function WhomToTell({ rows }: { rows: readonly AffectedRow[] }): ReactNode {
  const [filter, update] = useAffectedFilter();
  return (
    <Section title="Whom to tell">
      <CappedList label="Whom to tell" items={groupRows(rows, 'owner')} max={6}>
        {({ title: owner, rows: owned }) => {
          const first = owned.filter(({ stage }) => stage === 'first').length;
          const role = inheritedRole(owned.map(({ asset }) => asset));
          const isChosen = filter.owner.includes(owner);
          return (
            <li key={owner}>
              <button
                type="button"
                aria-pressed={isChosen}
                title="List only their assets"
                onClick={() => update({ ...NO_FILTER, owner: isChosen ? [] : [owner] })}
                className="wrap-anywhere grid w-full px-3 py-2 text-left -outline-offset-2 hover:bg-hover aria-pressed:bg-accent-soft"
              >
                <span className={clsx('font-medium', owner === NO_OWNER && 'text-medium')}>{owner}</span>
                <span className="text-muted text-xs">
                  {count(owned.length, 'asset')}
                  {first > 0 && `, ${formatNumber(first)} hit first`}
                  {role && ` · ${role}`}
                </span>
              </button>
            </li>
          );
        }}
      </CappedList>
    </Section>
  );
}
