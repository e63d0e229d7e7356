import { useQuery } from '@tanstack/react-query';
import { ListFilter, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { uniqueBy } from '@/engine/base/collections';
import { capitalize, count } from '@/engine/base/prose';
import { platformName } from '@/engine/catalog/platforms';
import { describePlace, PLACE_KEYS, type PlaceKey, type PlaceSelector } from '@/engine/policy/places';
import { CHIP_BUTTON_CLASS, ChipField, RemovableChip } from './chip-field';
import { type ChoiceGroup, ChoiceMenu } from './choice-menu';

interface PlacePickerProps {
  label: string;
  hint?: string;
  value: readonly PlaceSelector[];
  onChange(value: PlaceSelector[]): void;
  /** What a place may be chosen by. */
  keys?: readonly PlaceKey[];
}

/** A list of places, from menus of what the open catalog has. Each can be narrowed by more keys. */
export function PlacePicker({
  label,
  hint,
  value,
  onChange,
  keys = PLACE_KEYS,
}: PlacePickerProps): ReactNode {
  const { catalogId } = useCatalog();
  const choices = useQuery(useTRPC().policy.places.queryOptions({ catalogId })).data;
  const groups = keys.map(
    (key): ChoiceGroup<PlaceKey> => ({
      key,
      title: capitalize(key),
      isOpenEnded: key !== 'kind',
      choices: (choices?.[key] ?? []).map((choice) => ({
        value: choice.value,
        label: key === 'platform' ? platformName(choice.value) : choice.value,
        note: count(choice.count, 'asset'),
      })),
    }),
  );
  const change = (places: PlaceSelector[]): void => onChange(uniqueBy(places, describePlace));

  return (
    <ChipField label={label} hint={hint}>
      {value.map((place, index) => {
        const text = describePlace(place);
        return (
          <RemovableChip key={index} text={text} onRemove={() => onChange(value.toSpliced(index, 1))}>
            <ChoiceMenu
              label={`Narrow ${text}`}
              groups={groups.filter(({ key }) => place[key] === undefined)}
              onPick={(key, picked) => change(value.with(index, { ...place, [key]: picked }))}
            >
              <button
                type="button"
                aria-label={`Narrow ${text}`}
                title="Narrow"
                className={CHIP_BUTTON_CLASS}
              >
                <ListFilter className="size-3" />
              </button>
            </ChoiceMenu>
          </RemovableChip>
        );
      })}
      <ChoiceMenu
        label="Places"
        groups={groups}
        onPick={(key, picked) => change([...value, { [key]: picked }])}
      >
        <Button look="ghost" className="h-6! px-1.5!">
          <Plus /> Add a place
        </Button>
      </ChoiceMenu>
    </ChipField>
  );
}
