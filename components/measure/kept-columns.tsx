import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/notice';
import type { ColumnProfile } from '@/engine/measure/columns/profile';
import type { Concern } from '@/engine/measure/release/release';
import { roleOf, type Selection, unmeasuredIn } from '@/engine/measure/selection';
import { describeUnmeasured } from '@/engine/measure/wording';

function toggled<Item>(items: readonly Item[], item: Item): Item[] {
  return items.includes(item) ? items.filter((other) => other !== item) : [...items, item];
}

interface KeepChoicesProps {
  profiles: readonly ColumnProfile[];
  selection: Selection;
  keep: readonly number[];
  onChange(keep: number[]): void;
}

export function KeepChoices({ profiles, selection, keep, onChange }: KeepChoicesProps): ReactNode {
  const others = profiles.filter(({ position }) => [null, 'person'].includes(roleOf(selection, position)));
  if (others.length === 0) return null;
  const unmeasured = unmeasuredIn(
    others.filter(({ position }) => keep.includes(position)),
    selection,
  );
  return (
    <fieldset className="min-w-0">
      <legend className="font-semibold">Keep other columns?</legend>
      <p className="mt-0.5 text-muted text-xs">
        A column that was not measured is left out unless you tick it.
      </p>
      <div className="-mx-2 mt-1.5 grid max-h-48 grid-cols-[repeat(auto-fill,minmax(11rem,1fr))] overflow-y-auto">
        {others.map(({ position, name, identifier }) => {
          const label = position === selection.person ? `the original ${name}` : name;
          return (
            <label
              key={position}
              className="flex h-7 cursor-pointer items-center gap-2 rounded-md px-2 hover:bg-hover"
            >
              <input
                type="checkbox"
                className="shrink-0"
                aria-label={`Keep ${label}`}
                checked={keep.includes(position)}
                onChange={() => onChange(toggled(keep, position))}
              />
              <span className="truncate" title={label}>
                {position === selection.person ? `Original ${name}` : name}
              </span>
              {identifier && (
                <TriangleAlert
                  role="img"
                  aria-label={`Holds ${identifier}`}
                  className="size-3 shrink-0 text-critical"
                />
              )}
            </label>
          );
        })}
      </div>
      {unmeasured.length > 0 && (
        <p className="mt-1.5 text-medium text-xs">{describeUnmeasured(unmeasured)}</p>
      )}
    </fieldset>
  );
}

/** A yes is to a column and a reason, so a new reason asks again. */
export function keyOf({ position, reason }: Concern): string {
  return `${position} ${reason}`;
}

interface ConfirmationsProps {
  concerns: readonly Concern[];
  accepted: readonly string[];
  onChange(accepted: string[]): void;
}

export function Confirmations({ concerns, accepted, onChange }: ConfirmationsProps): ReactNode {
  if (concerns.length === 0) return null;
  return (
    <Notice tone="critical">
      <p className="font-medium">
        People could still be identified. Leave each of these columns out, or confirm it.
      </p>
      <ul className="mt-1 max-h-48 overflow-y-auto">
        {concerns.map((concern) => (
          <li key={keyOf(concern)} className="flex items-center justify-between gap-4 py-1">
            <span className="min-w-0 break-words">
              <b className="font-medium">{concern.column}</b> {concern.reason}.
            </span>
            <label className="flex shrink-0 cursor-pointer items-center gap-1.5">
              <input
                type="checkbox"
                aria-label={`Write it anyway: ${concern.column}`}
                checked={accepted.includes(keyOf(concern))}
                onChange={() => onChange(toggled(accepted, keyOf(concern)))}
              />
              Write it anyway
            </label>
          </li>
        ))}
      </ul>
    </Notice>
  );
}
