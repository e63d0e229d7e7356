import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { unique } from '@/engine/base/collections';
import { capitalize, count } from '@/engine/base/prose';
import { describeData } from '@/engine/policy/rules';
import { ChipField, RemovableChip } from '../chip-field';
import { type ChoiceGroup, ChoiceMenu } from '../choice-menu';

const titleOf = (entry: string): string => capitalize(describeData(entry).replace(/^an? /, ''));

/** Classes of personal data, tags and terms, with how often the open catalog has each. */
export function DataPicker({
  value,
  onChange,
}: {
  value: string[];
  onChange(value: string[]): void;
}): ReactNode {
  const { catalogId } = useCatalog();
  const { categories = [], labels = [] } =
    useQuery(useTRPC().rules.data.queryOptions({ catalogId })).data ?? {};
  const groups: ChoiceGroup<string>[] = [
    {
      key: 'class',
      title: 'Class of personal data',
      choices: categories.map((choice) => ({
        value: choice.value,
        label: titleOf(choice.value),
        note: count(choice.count, 'column'),
      })),
    },
    {
      key: 'label',
      title: 'Tag or term',
      isOpenEnded: true,
      choices: labels.map((choice) => ({ ...choice, label: choice.value, note: count(choice.count, 'use') })),
    },
  ];
  return (
    <ChipField label="This data">
      {value.map((entry, index) => (
        <RemovableChip
          key={entry}
          text={titleOf(entry)}
          onRemove={() => onChange(value.toSpliced(index, 1))}
        />
      ))}
      <ChoiceMenu label="Data" groups={groups} onPick={(_, entry) => onChange(unique([...value, entry]))}>
        <Button look="ghost" className="h-6! px-1.5!">
          <Plus /> Add data
        </Button>
      </ChoiceMenu>
    </ChipField>
  );
}
