import { keepPreviousData, useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import { ChevronDown, Layers } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { Button } from '@/components/shared/ui/button';
import { Picker } from '@/components/shared/ui/picker';
import { SearchBox } from '@/components/shared/ui/url-input';
import { unique } from '@/engine/base/collections';
import { capitalize, formatNumber, truncate } from '@/engine/base/prose';
import { SEVERITIES } from '@/engine/base/severity';
import { FACETS, type Facet, INBOX_STATUSES } from '@/engine/findings/inbox';
import { DueFilter } from './due-filter';
import { facetLabel } from './facet-label';
import { useInboxState } from './use-inbox';

const FIXED_VALUES: Partial<Record<Facet | 'status', readonly string[]>> = {
  status: INBOX_STATUSES,
  severity: SEVERITIES,
};
const UNGROUPED = 'none';

export function InboxFilters(): ReactNode {
  const { state, update, filter, isNarrowed, clear } = useInboxState();
  const counts = useQuery(
    useTRPC().findings.facets.queryOptions(filter, { placeholderData: keepPreviousData }),
  ).data;

  const picker = (facet: Facet | 'status'): ReactNode => {
    const chosen: string[] = state[facet];
    const found = new Map(counts?.[facet].map(({ value, count }) => [value, count]));
    const values = unique([...(FIXED_VALUES[facet] ?? found.keys()), ...chosen]);
    const toggle = (value: string): void =>
      update({
        [facet]: chosen.includes(value) ? chosen.filter((other) => other !== value) : [...chosen, value],
      });
    return (
      <Picker
        key={facet}
        isMultiple
        label={capitalize(facet)}
        options={values.map((value) => ({
          value,
          label: facetLabel(facet, value),
          note: formatNumber(found.get(value) ?? 0),
        }))}
        chosen={chosen}
        onPick={toggle}
      >
        <Button look="ghost" className={clsx('px-2!', chosen.length > 0 && 'bg-accent-soft text-accent!')}>
          {capitalize(facet)}
          {chosen.length > 0 &&
            `: ${truncate(chosen.map((value) => facetLabel(facet, value)).join(', '), 24)}`}
          <ChevronDown className="size-3" />
        </Button>
      </Picker>
    );
  };

  return (
    <search className="flex shrink-0 flex-wrap items-center gap-1 border-b px-5 py-2">
      <SearchBox
        label="Search findings"
        className="mr-1 w-48"
        maxLength={500}
        value={state.q}
        onChange={(q) => update({ q })}
      />
      {(['status', ...FACETS] as const).map(picker)}
      <DueFilter counts={counts?.due} />
      {isNarrowed && <Button onClick={clear}>Clear</Button>}
      <Picker
        label="Group by"
        options={[
          { value: UNGROUPED, label: 'No grouping' },
          ...FACETS.map((value) => ({ value, label: capitalize(value) })),
        ]}
        chosen={[state.group ?? UNGROUPED]}
        onPick={(value) => update({ group: FACETS.find((facet) => facet === value) ?? null })}
      >
        <Button look="ghost" className="ml-auto">
          <Layers /> {state.group ? `By ${state.group}` : 'Group'}
        </Button>
      </Picker>
    </search>
  );
}
