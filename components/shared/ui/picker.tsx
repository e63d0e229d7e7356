import { Command } from 'cmdk';
import { Check } from 'lucide-react';
import { Popover } from 'radix-ui';
import { type ReactNode, useState } from 'react';

export interface PickerOption {
  value: string;
  label: string;
  note?: ReactNode;
}

interface PickerProps {
  label: string;
  options: readonly PickerOption[];
  chosen: readonly string[];
  onPick(value: string): void;
  /** Stays open, so that several can be chosen. */
  isMultiple?: boolean;
  /** The button that opens it. */
  children: ReactNode;
}

export const OPTION_CLASS =
  'flex cursor-pointer items-center gap-2 rounded-md px-2 py-1.5 data-[selected=true]:bg-hover';

/** A list to choose from, which narrows as one types. */
export function Picker({
  label,
  options,
  chosen,
  onPick,
  isMultiple = false,
  children,
}: PickerProps): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <Popover.Root open={isOpen} onOpenChange={setIsOpen}>
      <Popover.Trigger asChild>{children}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={label}
          align="start"
          sideOffset={4}
          collisionPadding={8}
          className="z-50 w-64 rounded-lg border bg-surface shadow-xl"
        >
          <Command label={label}>
            <Command.Input placeholder={`${label}…`} className="h-9 w-full border-b px-3 outline-none" />
            <Command.List label={label} className="max-h-72 overflow-y-auto p-1">
              <Command.Empty className="px-2 py-3 text-muted">Nothing to choose.</Command.Empty>
              {options.map((option) => (
                <Command.Item
                  key={option.value}
                  value={option.value}
                  keywords={[option.label]}
                  aria-checked={chosen.includes(option.value)}
                  className={OPTION_CLASS}
                  onSelect={() => {
                    onPick(option.value);
                    setIsOpen(isMultiple);
                  }}
                >
                  <Check className={chosen.includes(option.value) ? 'text-accent' : 'invisible'} />
                  <span className="wrap-anywhere min-w-0 flex-1">{option.label}</span>
                  <span className="text-muted text-xs tabular-nums">{option.note}</span>
                </Command.Item>
              ))}
            </Command.List>
          </Command>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
