import clsx from 'clsx';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { buttonClass, IconButton } from '@/components/shared/ui/button';
import { useNotify } from '@/components/shared/ui/toast';
import { capitalize, count } from '@/engine/base/prose';
import type { Hierarchy } from '@/engine/risk/ladders/hierarchy';
import type { Mitigation, MitigationRequest } from '@/engine/risk/mitigate';
import type { Selection } from '@/engine/risk/selection';
import { asFailure } from './engine-client';
import { Choice, NumberField } from './fields';
import { FILE_TARGET_CLASS, FileInput } from './file-input';
import type { Workspace } from './workspace';

export type Limits = Pick<MitigationRequest, 'maxSuppression' | 'pins' | 'hierarchies'>;

interface FixLimitsProps {
  workspace: Workspace;
  selection: Selection;
  /** It names each column's levels, once a search has run. */
  mitigation: Mitigation | undefined;
  limits: Limits;
  onChange(update: (limits: Limits) => Limits): void;
}

export function FixLimits({ workspace, selection, mitigation, limits, onChange }: FixLimitsProps): ReactNode {
  const notify = useNotify();
  const pin = (position: number, level: number | undefined): void =>
    onChange((now) => ({ ...now, pins: withEntry(now.pins, position, level) }));
  const setHierarchy = (position: number, hierarchy: Hierarchy | undefined): void => {
    // Its levels mean something else now.
    pin(position, undefined);
    onChange((now) => ({ ...now, hierarchies: withEntry(now.hierarchies, position, hierarchy) }));
  };
  const readHierarchy = (position: number, file: File): Promise<void> =>
    workspace.engine
      .run({}, (jobs, id) => jobs.readHierarchy(id, file))
      .then(
        (hierarchy) => setHierarchy(position, hierarchy),
        (error: unknown) => notify({ text: asFailure(error).message, isError: true }),
      );

  const pinned = selection.quasiIdentifiers.filter((position) => limits.pins.has(position)).length;
  return (
    <details className="rounded-lg border print:hidden">
      <summary className="px-3 py-2 font-medium">
        Pin a column, or change the limits{' '}
        {pinned > 0 && <span className="font-normal text-muted">({count(pinned, 'column')} pinned)</span>}
      </summary>
      <div className="space-y-4 border-t p-3">
        <p className="text-muted">
          Pin a column to choose how far it is generalised, and Lineament adjusts the other columns to reach
          k. To generalise a column your own way, give it a hierarchy file in the format of the ARX
          anonymisation tool.
        </p>
        <ul className="space-y-1.5">
          {selection.quasiIdentifiers.map((position) => {
            const name = workspace.opened.profiles[position]?.name;
            const hierarchy = limits.hierarchies.get(position);
            const steps = mitigation?.columns.find((column) => column.position === position)?.steps ?? [
              'unchanged',
            ];
            return (
              <li
                key={position}
                className="grid grid-cols-[minmax(0,2fr)_minmax(0,3fr)_minmax(0,3fr)] items-center gap-3"
              >
                <span className="truncate">{name}</span>
                <Choice
                  aria-label={`Pin ${name}`}
                  none="Let the search decide"
                  options={steps.map(capitalize)}
                  value={limits.pins.get(position)}
                  onChange={(level) => pin(position, level)}
                />
                {hierarchy ? (
                  <span className="flex items-center gap-1">
                    <span className="truncate">{hierarchy.fileName}</span>
                    <IconButton
                      label={`Remove the hierarchy of ${name}`}
                      onClick={() => setHierarchy(position, undefined)}
                    >
                      <X />
                    </IconButton>
                  </span>
                ) : (
                  <span className={clsx(buttonClass('ghost'), FILE_TARGET_CLASS, 'justify-self-start')}>
                    Use a hierarchy…
                    <FileInput
                      label={`Hierarchy of ${name}`}
                      onFile={(file) => readHierarchy(position, file)}
                    />
                  </span>
                )}
              </li>
            );
          })}
        </ul>
        <div className="w-64">
          <NumberField
            label="Rows that may be removed (%)"
            hint="Removing a few outliers lets the other rows keep more detail."
            value={Number((limits.maxSuppression * 100).toPrecision(12))}
            min={0}
            max={100}
            step="any"
            onChange={(share) =>
              onChange((now) => ({ ...now, maxSuppression: Number((share / 100).toPrecision(12)) }))
            }
          />
        </div>
      </div>
    </details>
  );
}

function withEntry<Value>(
  map: ReadonlyMap<number, Value>,
  key: number,
  value: Value | undefined,
): Map<number, Value> {
  const copy = new Map(map);
  if (value === undefined) copy.delete(key);
  else copy.set(key, value);
  return copy;
}
