import type { ReactNode } from 'react';
import { FacetPicker } from '@/components/shared/ui/facet-picker';
import { Segmented } from '@/components/shared/ui/segmented';
import { SearchBox } from '@/components/shared/ui/url-input';
import { groupBy } from '@/engine/base/collections';
import { capitalize } from '@/engine/base/prose';
import { EFFECT_TITLES } from '@/engine/change/wording';
import {
  AFFECTED_FACETS,
  type AffectedRow,
  filterRows,
  GROUPINGS,
  valuesOf,
} from '@/engine/reports/affected-list';
import { useAffectedFilter } from './use-affected-filter';

const GROUP_OPTIONS = GROUPINGS.map((value) => ({ value, label: `By ${value}` }));
const EFFECT_NAMES = new Map(Object.entries(EFFECT_TITLES));

export function AffectedFilters({ rows }: { rows: readonly AffectedRow[] }): ReactNode {
  const [filter, update] = useAffectedFilter();
  return (
    <search aria-label="Affected assets" className="mb-2 flex flex-wrap items-center gap-x-1 gap-y-2">
      <SearchBox
        label="Find a table or column"
        className="mr-1 w-full sm:w-56"
        value={filter.find}
        onChange={(find) => update({ find })}
      />
      {AFFECTED_FACETS.map((facet) => {
        const chosen = filter[facet];
        const values = filterRows(rows, { ...filter, [facet]: [] }).flatMap((row) => valuesOf(row, facet));
        return (
          <FacetPicker
            key={facet}
            label={capitalize(facet)}
            counts={[...groupBy(values, String)].map(([value, { length }]) => ({ value, count: length }))}
            chosen={chosen}
            nameOf={(value) => (facet === 'effect' && EFFECT_NAMES.get(value)) || value}
            onToggle={(value) =>
              update({
                [facet]: chosen.includes(value) ? chosen.filter((one) => one !== value) : [...chosen, value],
              })
            }
          />
        );
      })}
      <div className="flex sm:ml-auto">
        <Segmented
          label="Grouping"
          options={GROUP_OPTIONS}
          value={filter.group}
          onChange={(group) => update({ group })}
        />
      </div>
    </search>
  );
}
