import clsx from 'clsx';
import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/shared/ui/button';
import { Picker } from '@/components/shared/ui/picker';
import { SearchBox } from '@/components/shared/ui/url-input';
import { capitalize, count, formatNumber, truncate } from '@/engine/base/prose';
import { platformName } from '@/engine/catalog/platforms';
import { LABEL_STATE_NAMES, type RegisterFacet, UNOWNED } from '@/engine/privacy/data-classes';
import { BASIS_NAMES } from '@/engine/privacy/evidence';
import type { RegisterPage } from '@/engine/reports/views/register-view';
import { useRegisterFilter } from './use-register-filter';

type PickedFacet = Exclude<RegisterFacet, 'class'>;

const namedIn = (names: Record<string, string>) => (value: string) =>
  (Object.hasOwn(names, value) && names[value]) || capitalize(value);

const FACET_LABELS: Record<PickedFacet, (value: string) => string> = {
  label: namedIn(LABEL_STATE_NAMES),
  evidence: namedIn(BASIS_NAMES),
  platform: platformName,
  owner: (value) => (value === UNOWNED ? 'No owner' : value),
};

export function RegisterFilters({ page }: { page: RegisterPage }): ReactNode {
  const { filter, isNarrowed, setSearch, clear } = useRegisterFilter();
  return (
    <search className="flex flex-wrap items-center gap-1">
      <SearchBox
        label="Search columns and tables"
        className="mr-1 w-64"
        value={filter.search}
        onChange={setSearch}
      />
      {(['label', 'evidence', 'platform', 'owner'] as const).map((facet) => (
        <FacetPicker key={facet} facet={facet} counts={page.facets[facet]} />
      ))}
      {isNarrowed && <Button onClick={clear}>Clear</Button>}
      <span role="status" className="ml-auto text-muted">
        {isNarrowed &&
          `Showing ${count(page.matching.columns, 'column')} in ${count(page.matching.tables, 'table')}`}
      </span>
    </search>
  );
}

function FacetPicker({
  facet,
  counts,
}: {
  facet: PickedFacet;
  counts: RegisterPage['facets'][PickedFacet];
}): ReactNode {
  const { filter, toggle } = useRegisterFilter();
  const chosen = filter[facet];
  const nameOf = FACET_LABELS[facet];
  const emptied = chosen.filter((value) => !counts.some((one) => one.value === value));
  const options = [...counts, ...emptied.map((value) => ({ value, count: 0 }))].map((one) => ({
    value: one.value,
    label: nameOf(one.value),
    note: formatNumber(one.count),
  }));
  const summary = chosen.length > 0 ? `: ${truncate(chosen.map(nameOf).join(', '), 24)}` : '';
  return (
    <Picker
      isMultiple
      label={capitalize(facet)}
      options={options}
      chosen={chosen}
      onPick={(value) => toggle(facet, value)}
    >
      <Button look="ghost" className={clsx('px-2!', summary && 'bg-accent-soft text-accent!')}>
        {capitalize(facet) + summary}
        <ChevronDown className="size-3" />
      </Button>
    </Picker>
  );
}
