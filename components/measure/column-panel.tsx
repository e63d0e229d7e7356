import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Chip } from '@/components/shared/ui/chip';
import { FAMILY_NAMES } from '@/engine/policy/categories';
import type { ColumnProfile } from '@/engine/risk/columns/profile';
import { type Role, roleOf, withRole } from '@/engine/risk/selection';
import { ChoiceField, NumberField } from './fields';
import type { Question } from './workspace';

const MAX_K = 1_000_000;

interface ColumnPanelProps {
  profiles: readonly ColumnProfile[];
  question: Question;
  onChange(question: Question): void;
  children: ReactNode;
}

export function ColumnPanel({ profiles, question, onChange, children }: ColumnPanelProps): ReactNode {
  const { selection, k } = question;
  const names = profiles.map(({ name }) => name);
  const assign = (position: number | undefined, role: Role | null): void => {
    if (position !== undefined) onChange({ k, selection: withRole(selection, position, role) });
  };
  const choiceOf = (role: 'sensitive' | 'person') => ({
    options: names,
    value: selection[role],
    onChange: (position: number | undefined) =>
      assign(position ?? selection[role], position === undefined ? null : role),
  });
  return (
    <aside
      aria-label="What to measure"
      className="shrink-0 space-y-5 overflow-y-auto p-4 max-md:border-b md:w-72 md:border-r print:hidden"
    >
      <fieldset className="min-w-0">
        <legend className="font-semibold">What could an outsider know?</legend>
        <p className="mt-0.5 mb-2 text-muted text-xs">
          Tick the quasi-identifiers: columns that do not identify a person alone, but can in combination.
          Lineament suggests them from names and values, so check its choice.
        </p>
        <div className="-mx-2 max-h-[46vh] overflow-y-auto">
          {profiles.map((profile) => {
            const role = roleOf(selection, profile.position);
            return (
              <label
                key={profile.position}
                className="flex h-8 cursor-pointer items-center gap-2 rounded-md px-2 hover:bg-hover"
              >
                <input
                  type="checkbox"
                  aria-label={profile.name}
                  className="shrink-0"
                  checked={role === 'quasi-identifier'}
                  onChange={({ target }) =>
                    assign(profile.position, target.checked ? 'quasi-identifier' : null)
                  }
                />
                <span className="flex-1 truncate" title={profile.name}>
                  {profile.name}
                </span>
                <ColumnChip profile={profile} role={role} />
              </label>
            );
          })}
        </div>
      </fieldset>
      <ChoiceField
        label="Sensitive column"
        hint="The value to protect, such as a diagnosis. If everyone in a group has the same value, it is revealed (l-diversity)."
        none="None"
        {...choiceOf('sensitive')}
      />
      <ChoiceField
        label="Person column"
        hint="Choose the person's ID if one person can have several rows, so that ten visits by one patient count as one person."
        none="None: count rows"
        {...choiceOf('person')}
      />
      <NumberField
        label="Smallest safe group (k)"
        hint="The k in k-anonymity: at least this many people must share each combination of the ticked columns."
        value={k}
        min={2}
        max={MAX_K}
        onChange={(size) => onChange({ selection, k: size })}
      />
      {children}
    </aside>
  );
}

function ColumnChip({ profile, role }: { profile: ColumnProfile; role: Role | null }): ReactNode {
  if (role === 'sensitive') return <Chip tone="accent">Sensitive</Chip>;
  if (role === 'person') return <Chip tone="accent">Person</Chip>;
  if (!profile.identifier) return profile.family && <Chip>{FAMILY_NAMES[profile.family]}</Chip>;
  return (
    <Chip icon={TriangleAlert} tone="critical" title={`Holds ${profile.identifier}`}>
      Identifier
    </Chip>
  );
}
