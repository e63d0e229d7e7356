import type { ReactNode } from 'react';
import { Button } from '@/components/shared/ui/button';
import { Chip, type Tone } from '@/components/shared/ui/chip';
import { formatTime, TimeAgo } from '@/components/shared/ui/time';
import type { DeliveryView } from '@/server/automation/outbox/deliveries';

/** How often a list of deliveries is read again. */
export const POLL_MS = 3_000;

interface Retry {
  isRetrying: boolean;
  onRetry(id: string): void;
}

export function DeliveryList({ deliveries, ...retry }: Retry & { deliveries: DeliveryView[] }): ReactNode {
  if (deliveries.length === 0)
    return <p className="bg-canvas px-4 py-2 text-muted">Nothing has been sent yet.</p>;
  return (
    <ul aria-label="Deliveries" className="divide-y bg-canvas">
      {deliveries.map((delivery) => (
        <DeliveryRow key={delivery.id} delivery={delivery} {...retry} />
      ))}
    </ul>
  );
}

function stateOf({ status, error, attempts }: DeliveryView): [string, Tone] {
  if (status === 'pending')
    return error ? ['Retrying', 'medium'] : [attempts > 0 ? 'Sending' : 'Queued', 'accent'];
  if (status === 'skipped') return ['Not sent', 'neutral'];
  return status === 'delivered' ? ['Delivered', 'good'] : ['Failed', 'critical'];
}

function DeliveryRow({ delivery, isRetrying, onRetry }: Retry & { delivery: DeliveryView }): ReactNode {
  const { id, status, headline, recipient, error, attempts, isTest, at, nextAttemptAt } = delivery;
  const [state, tone] = stateOf(delivery);
  return (
    <li className="flex items-center gap-x-3 px-4 py-2 max-md:flex-wrap">
      <span className="flex w-18 shrink-0">
        <Chip tone={tone}>{state}</Chip>
      </span>
      <div className="wrap-anywhere min-w-0 flex-1 max-md:basis-3/5">
        <p>
          {headline} {recipient && <span className="text-muted">· {recipient}</span>}
        </p>
        {error && (
          <p className="text-muted text-xs">
            {error} {attempts > 1 && `Tried ${attempts} times.`}{' '}
            {nextAttemptAt && `Next attempt: ${formatTime(nextAttemptAt)}.`}
          </p>
        )}
      </div>
      {status === 'failed' && !isTest && (
        <Button disabled={isRetrying} onClick={() => onRetry(id)}>
          Send again
        </Button>
      )}
      <span className="shrink-0 text-muted">
        <TimeAgo at={at} />
      </span>
    </li>
  );
}
