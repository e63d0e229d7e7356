import { Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, IconButton } from '@/components/shared/ui/button';
import { Capped } from '@/components/shared/ui/capped';
import { Chip } from '@/components/shared/ui/chip';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';
import { capitalize } from '@/engine/base/prose';
import { factsOf } from '@/engine/catalog/aspects/urn';
import { platformName } from '@/engine/catalog/platforms';
import { detectorTitle } from '@/engine/detectors/detector-title';
import { describeSubject, withExceptions } from '@/engine/policy/edit-exceptions';
import { isInForce } from '@/engine/policy/exception-policy';
import type { Policy } from '@/engine/policy/policy';
import { ExceptionDialog } from './exception-dialog';

const nameIn = (reference: string): string =>
  reference.startsWith('urn:li:') ? factsOf(reference).name : reference;

type Decisions = Pick<Policy, 'exceptions' | 'dismissals' | 'acceptedBlindSpots' | 'acceptedBreaks'>;

/** The policy's exceptions, the blind spots and breaks that it accepts, and the dismissals that came with an imported one. */
const ACCEPTED = { 'missing-sql': 'Column lineage without SQL', queried: 'Queries', all: 'Blind spot' };

export function ExceptionList({
  policy: { exceptions, dismissals, acceptedBlindSpots, acceptedBreaks },
  onChange,
}: {
  policy: Decisions;
  onChange(changes: Partial<Decisions>): void;
}): ReactNode {
  const [isAdding, setIsAdding] = useState(false);
  const rows = [
    ...exceptions.map((one, index) => ({
      ...one,
      subject: `${detectorTitle(one.detector)}: ${describeSubject(one)}`,
      remove: () => onChange({ exceptions: exceptions.toSpliced(index, 1) }),
    })),
    ...dismissals.map((one, index) => ({
      ...one,
      action: 'dismiss',
      subject: one.title ?? one.id,
      remove: () => onChange({ dismissals: dismissals.toSpliced(index, 1) }),
    })),
    ...acceptedBlindSpots.map((one, index) => ({
      ...one,
      action: 'accept',
      subject: `${ACCEPTED[one.only ?? 'all']}: ${one.platform ? platformName(one.platform) : nameIn(one.asset ?? '')}`,
      remove: () => onChange({ acceptedBlindSpots: acceptedBlindSpots.toSpliced(index, 1) }),
    })),
    ...acceptedBreaks.map((one, index) => ({
      ...one,
      action: 'accept',
      subject: `Intended break: ${[nameIn(one.asset), one.column].filter(Boolean).join('.')}`,
      remove: () => onChange({ acceptedBreaks: acceptedBreaks.toSpliced(index, 1) }),
    })),
  ];
  const add = (
    <Button onClick={() => setIsAdding(true)}>
      <Plus /> Add an exception
    </Button>
  );
  return (
    <Section title="Exceptions" aside={add}>
      <Capped items={rows} max={10}>
        {(shown) => (
          <ul aria-label="Exceptions" className={BOX_CLASS}>
            {shown.map(({ action, subject, reason, by, until, remove }, index) => (
              <li key={index} className="flex items-center gap-3 py-2 pr-2 pl-4">
                <Chip tone={action === 'force' ? 'high' : 'neutral'} className="w-18 justify-center">
                  {capitalize(action)}
                </Chip>
                <div className="min-w-0 flex-1">
                  <p className="font-medium">{subject}</p>
                  <p className="text-muted text-xs">
                    “{reason}”{by && ` by ${by}`}
                    {until &&
                      `, ${isInForce({ until }, Date.now()) ? 'until' : 'expired on'} ${until.slice(0, 10)}`}
                  </p>
                </div>
                <IconButton label={`Remove the exception for ${subject}`} onClick={remove}>
                  <Trash2 />
                </IconButton>
              </li>
            ))}
            {rows.length === 0 && (
              <li className="px-4 py-3 text-muted">
                None. An exception hides a finding that is wrong, or raises one that the detectors missed.
              </li>
            )}
          </ul>
        )}
      </Capped>
      {isAdding && (
        <ExceptionDialog
          onClose={() => setIsAdding(false)}
          onAdd={(exception) => {
            onChange({ exceptions: withExceptions(exceptions, [exception]) });
            setIsAdding(false);
          }}
        />
      )}
    </Section>
  );
}
