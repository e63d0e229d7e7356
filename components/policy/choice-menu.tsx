import { Command } from 'cmdk';
import { Popover } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { OPTION_CLASS } from '@/components/shared/ui/picker';

const MAX_SHOWN = 48;
const MAX_FOUND = 30;

export interface ChoiceGroup<Key> {
  key: Key;
  title: string;
  choices: readonly { value: string; label: string; note?: ReactNode }[];
  /** Whatever is typed can be chosen too. */
  isOpenEnded?: boolean;
}

interface ChoiceMenuProps<Key> {
  label: string;
  groups: readonly ChoiceGroup<Key>[];
  onPick(key: Key, value: string): void;
  /** The button that opens it. */
  children: ReactNode;
}

/** The first few of each group, and the rest as one types. */
export function ChoiceMenu<Key extends string>(props: ChoiceMenuProps<Key>): ReactNode {
  const { label, groups, onPick, children } = props;
  const [search, setSearch] = useState<string | null>(null);
  const typed = search?.trim() ?? '';
  const has = (text: string): boolean => text.toLowerCase().includes(typed.toLowerCase());
  const item = (key: Key, value: string, content: ReactNode, note?: ReactNode): ReactNode => (
    <Command.Item
      key={`${key} ${value}`}
      value={`${key} ${value}`}
      className={OPTION_CLASS}
      onSelect={() => {
        onPick(key, value);
        setSearch(null);
      }}
    >
      <span className="flex-1 truncate">{content}</span>
      <span className="shrink-0 text-muted text-xs tabular-nums">{note}</span>
    </Command.Item>
  );
  const group = (title: string, items: ReactNode[]): ReactNode =>
    items.length > 0 && (
      <Command.Group
        key={title}
        heading={<p className="px-2 pt-2 pb-1 font-medium text-muted text-xs">{title}</p>}
      >
        {items}
      </Command.Group>
    );
  const openEnded = groups.filter(
    ({ isOpenEnded, choices }) =>
      isOpenEnded && typed !== '' && !choices.some(({ value }) => value === typed),
  );

  return (
    <Popover.Root modal open={search !== null} onOpenChange={(isOpen) => setSearch(isOpen ? '' : null)}>
      <Popover.Trigger asChild>{children}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={label}
          align="start"
          sideOffset={4}
          collisionPadding={8}
          className="z-50 w-96 max-w-[calc(100vw-1rem)] rounded-lg border bg-surface shadow-xl"
        >
          <Command label={label} shouldFilter={false}>
            <Command.Input
              placeholder="Search, or type your own…"
              maxLength={200}
              className="h-9 w-full border-b px-3 outline-none"
              value={search ?? ''}
              onValueChange={setSearch}
            />
            <Command.List label={label} className="max-h-72 overflow-y-auto p-1">
              <Command.Empty className="px-2 py-3 text-muted">Nothing to choose.</Command.Empty>
              {groups.map(({ key, title, choices }) =>
                group(
                  title,
                  choices
                    .filter((choice) => [choice.label, choice.value, title].some(has))
                    .slice(0, typed === '' ? Math.ceil(MAX_SHOWN / groups.length) : MAX_FOUND)
                    .map((choice) => item(key, choice.value, choice.label, choice.note)),
                ),
              )}
              {group(
                'As typed',
                openEnded.map(({ key, title }) => item(key, typed, `${title}: ${typed}`)),
              )}
            </Command.List>
          </Command>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
