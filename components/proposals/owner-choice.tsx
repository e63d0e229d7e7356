import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Command } from 'cmdk';
import { User, UserPlus, Users } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import { useTRPC } from '@/components/api/trpc';
import { useCatalog } from '@/components/catalogs/catalog-context';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { OPTION_CLASS } from '@/components/ui/picker';
import { idOf } from '@/engine/aspects/urn';
import type { ProposalProps } from './proposal-details';

const USER_NAME = /^[\w.@+-]+$/;

export function OwnerChoice({ preview: { suggestions, owner }, draft, onChange }: ProposalProps): ReactNode {
  const name = useId();
  const [isPicking, setIsPicking] = useState(false);
  const choose = (urn: string): void => {
    setIsPicking(false);
    onChange({ ...draft, choices: { owner: urn } });
  };
  const picked =
    owner && !suggestions.some(({ urn }) => urn === owner.urn)
      ? [{ ...owner, evidence: ['Picked by you.'] }]
      : [];
  return (
    <fieldset className="min-w-0 space-y-1.5 px-3">
      <legend className="mb-1.5 text-muted">
        {suggestions.length > 0
          ? 'Who should own it? The catalog points to:'
          : 'Nothing in the catalog points to an owner.'}
      </legend>
      {[...suggestions, ...picked].map((option) => (
        <label key={option.urn} className="flex items-start gap-2.5">
          <input
            type="radio"
            name={name}
            className="mt-1"
            checked={option.urn === (draft.choices.owner ?? owner?.urn)}
            onChange={() => choose(option.urn)}
          />
          <span>
            <span className="font-medium">{option.name}</span>{' '}
            <span className="text-muted">{option.evidence.join(' ')}</span>
          </span>
        </label>
      ))}
      <Button onClick={() => setIsPicking(true)}>
        <UserPlus /> {owner ? 'Pick somebody else' : 'Pick an owner'}
      </Button>
      {isPicking && <OwnerDialog onPick={choose} onClose={() => setIsPicking(false)} />}
    </fieldset>
  );
}

function OwnerDialog({ onPick, onClose }: { onPick(urn: string): void; onClose(): void }): ReactNode {
  const { catalogId, catalog } = useCatalog();
  const [text, setText] = useState('');
  const { data: people = [] } = useQuery(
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
  return (
    <Dialog isBare title="Pick an owner" description="A user or a group of this catalog." onClose={onClose}>
      <Command label="Search for a user or a group" shouldFilter={false}>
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
              ? 'Nobody active has that name.'
              : 'Type a user name, as DataHub would know it.'}
          </p>
        )}
      </Command>
    </Dialog>
  );
}
