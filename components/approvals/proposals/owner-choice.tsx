import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Command } from 'cmdk';
import { User, UserPlus, Users } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { Dialog } from '@/components/shared/ui/dialog';
import { OPTION_CLASS } from '@/components/shared/ui/picker';
import { useSearchChoice } from '@/components/shared/ui/use-search-choice';
import { listOf } from '@/engine/base/prose';
import { idOf } from '@/engine/catalog/aspects/urn';
import type { ProposalProps } from './proposal-details';

const USER_NAME = /^[\w.@+-]+$/;

interface OwnerChoiceProps extends Pick<ProposalProps, 'draft' | 'onChange'> {
  owners: NonNullable<ProposalProps['preview']['owners']>;
}

export function OwnerChoice({
  owners: { picked, suggested, alternatives, unexplained },
  draft,
  onChange,
}: OwnerChoiceProps): ReactNode {
  const name = useId();
  const [isPicking, setIsPicking] = useState(false);
  const choose = (owner: string | null): void => {
    setIsPicking(false);
    onChange({ ...draft, choices: owner ? { owner } : {} });
  };
  const [first] = suggested;
  const isOnePerson = suggested.length === 1 && unexplained.length === 0;
  const rest = unexplained.length > 0 ? `No owner can be suggested for ${listOf(unexplained, 2)}.` : '';
  const options = [
    ...(first && !isOnePerson
      ? [{ urn: null, name: 'The suggested owner of each asset', evidence: [rest] }]
      : []),
    ...(first && isOnePerson ? [{ ...first, urn: null }] : []),
    ...alternatives.filter(({ urn }) => !isOnePerson || urn !== first?.urn),
    ...(picked && !alternatives.some(({ urn }) => urn === picked.urn)
      ? [{ ...picked, evidence: ['Picked by you.'] }]
      : []),
  ];
  const chosen = isOnePerson && draft.choices.owner === first?.urn ? null : (draft.choices.owner ?? null);
  return (
    <fieldset className="min-w-0 space-y-1.5 px-3">
      <legend className="mb-1.5 text-muted">
        {first ? 'Who should own it?' : 'The catalog gives no hint of who should own it.'}
      </legend>
      {options.map((option) => (
        <label key={option.urn} className="flex items-start gap-2.5">
          <input
            type="radio"
            name={name}
            className="mt-1"
            checked={option.urn === chosen}
            onChange={() => choose(option.urn)}
          />
          <span>
            <span className="mr-1 font-medium">
              {option.name}
              {option.urn && first && !isOnePerson && ', for all'}
            </span>{' '}
            <span className="text-muted">{option.evidence.join(' ')}</span>
          </span>
        </label>
      ))}
      <Button className="mt-1" onClick={() => setIsPicking(true)}>
        <UserPlus /> {options.length > 0 ? 'Pick somebody else' : 'Pick an owner'}
      </Button>
      {isPicking && <OwnerDialog onPick={choose} onClose={() => setIsPicking(false)} />}
    </fieldset>
  );
}

function OwnerDialog({ onPick, onClose }: { onPick(urn: string): void; onClose(): void }): ReactNode {
  const { catalogId, catalog } = useCatalog();
  const [text, setText] = useState('');
  const {
    data: people = [],
    isPending,
    isPlaceholderData,
  } = useQuery(
    useTRPC().approvals.people.queryOptions({ catalogId, text }, { placeholderData: keepPreviousData }),
  );
  // An export or a dbt project may list nobody, and DataHub refuses a user that it lacks.
  const typed = `urn:li:corpuser:${text.trim()}`;
  const offersTyped =
    catalog.kind !== 'datahub' && USER_NAME.test(text.trim()) && !people.some(({ urn }) => urn === typed);
  const options = [
    ...people,
    ...(offersTyped ? [{ urn: typed, name: 'A user of this name', isGroup: false }] : []),
  ];
  const isCurrent = !isPending && !isPlaceholderData;
  const command = useSearchChoice({
    text,
    values: options.map(({ urn }) => urn),
    isCurrent,
    onChoose: onPick,
  });
  return (
    <Dialog isBare title="Pick an owner" description="A user or a group of this catalog." onClose={onClose}>
      <Command label="Search for a user or a group" {...command}>
        <Command.Input
          autoFocus
          placeholder="Search for a user or a group"
          maxLength={200}
          value={text}
          onValueChange={setText}
          className="h-12 w-full border-b px-4 text-[15px] outline-none"
        />
        <Command.List
          label="Users and groups"
          className="max-h-[52vh] overflow-y-auto p-1.5"
          hidden={options.length === 0}
        >
          {options.map(({ urn, name, isGroup }) => (
            <Command.Item key={urn} value={urn} onSelect={() => onPick(urn)} className={OPTION_CLASS}>
              {isGroup ? <Users /> : <User />}
              <span className="flex-1 truncate font-medium">{name}</span>
              <span className="truncate text-muted text-xs">{idOf(urn)}</span>
            </Command.Item>
          ))}
        </Command.List>
        {options.length === 0 && (
          <p className="px-4 py-3 text-muted">
            {catalog.kind === 'datahub'
              ? 'No active user or group has that name.'
              : 'Type the user name that this person has in DataHub.'}
          </p>
        )}
      </Command>
    </Dialog>
  );
}
