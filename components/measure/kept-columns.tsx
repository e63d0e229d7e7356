import { TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Notice } from '@/components/shared/ui/notice';
import type { Concern } from '@/engine/risk/release/release';

/** The columns that are ticked, by position, and the second yes that some of them have. */
export interface KeptColumnsState {
  keep: readonly number[];
  isAccepted(concern: Concern): boolean;
  toggle(position: number): void;
  toggleAccepted(concern: Concern): void;
}

export function useKeptColumns(): KeptColumnsState {
  const [keep, setKeep] = useState<readonly number[]>([]);
  const [accepted, setAccepted] = useState<readonly Concern[]>([]);
  // A yes is to a column and a reason, so a new reason or a new tick asks again.
  const isAccepted = ({ position, reason }: Concern): boolean =>
    accepted.some((other) => other.position === position && other.reason === reason);
  const without = (position: number): Concern[] => accepted.filter((other) => other.position !== position);
  return {
    keep,
    isAccepted,
    toggle(position) {
      setKeep(keep.includes(position) ? keep.filter((other) => other !== position) : [...keep, position]);
      setAccepted(without(position));
    },
    toggleAccepted: (concern) =>
      setAccepted([...without(concern.position), ...(isAccepted(concern) ? [] : [concern])]),
  };
}

interface KeptColumnsProps {
  choices: readonly { position: number; name: string; isIdentifier: boolean }[];
  concerns: readonly Concern[];
  kept: KeptColumnsState;
}

export function KeptColumns({ choices, concerns, kept }: KeptColumnsProps): ReactNode {
  return (
    <>
      {choices.length > 0 && (
        <fieldset className="min-w-0">
          <legend className="font-semibold">Keep other columns?</legend>
          <p className="mt-0.5 text-muted text-xs">
            A column that was not measured is left out unless you tick it.
          </p>
          <div className="-mx-2 mt-1.5 grid max-h-48 grid-cols-[repeat(auto-fill,minmax(11rem,1fr))] overflow-y-auto">
            {choices.map(({ position, name, isIdentifier }) => (
              <label
                key={position}
                className="flex h-7 cursor-pointer items-center gap-2 rounded-md px-2 hover:bg-hover"
              >
                <input
                  type="checkbox"
                  className="shrink-0"
                  aria-label={`Keep ${name}`}
                  checked={kept.keep.includes(position)}
                  onChange={() => kept.toggle(position)}
                />
                <span className="truncate" title={name}>
                  {name}
                </span>
                {isIdentifier && (
                  <TriangleAlert
                    role="img"
                    aria-label="An identifier"
                    className="size-3 shrink-0 text-critical"
                  />
                )}
              </label>
            ))}
          </div>
        </fieldset>
      )}
      {concerns.length > 0 && <Confirmations concerns={concerns} kept={kept} />}
    </>
  );
}

function Confirmations({ concerns, kept }: Omit<KeptColumnsProps, 'choices'>): ReactNode {
  return (
    <Notice tone="critical">
      <p className="font-medium">
        People could still be identified. Leave each of these columns out, or confirm it.
      </p>
      <ul className="mt-1 max-h-48 overflow-y-auto">
        {concerns.map((concern) => (
          <li key={concern.position} className="flex items-center justify-between gap-4 py-1">
            <span className="min-w-0 break-words">
              <b className="font-medium">{concern.column}</b> {concern.reason}.
            </span>
            <label className="flex shrink-0 cursor-pointer items-center gap-1.5">
              <input
                type="checkbox"
                aria-label={`Write it anyway: ${concern.column}`}
                checked={kept.isAccepted(concern)}
                onChange={() => kept.toggleAccepted(concern)}
              />
              Write it anyway
            </label>
          </li>
        ))}
      </ul>
    </Notice>
  );
}
