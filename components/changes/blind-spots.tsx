import { type ReactNode, useState } from 'react';
import { Button } from '@/components/shared/ui/button';
import { Capped } from '@/components/shared/ui/capped';
import { Notice } from '@/components/shared/ui/notice';
import type { ChangeReview, CoverageGap } from '@/engine/change/review';
import { AcceptDialog } from './accept-dialog';
import { InventoryDialog } from './inventory-dialog';

/** What cannot be seen, each with the one step that closes it or accepts it. */
export function BlindSpots({ review: { coverage } }: { review: ChangeReview }): ReactNode {
  const [open, setOpen] = useState<CoverageGap | null>(null);
  const close = (): void => setOpen(null);
  const gaps = [...coverage.blindSpots, ...coverage.doubts];
  if (gaps.length + coverage.accepted.length === 0) return null;
  return (
    <section aria-label="Blind spots" className="-mt-3 space-y-1.5">
      <Capped items={gaps} max={3}>
        {(shown) =>
          shown.map((gap) => {
            const isUnlisted = gap.kind === 'no-inventory';
            const action = (isUnlisted || gap.platform || gap.asset) && (
              <Button needs="approve" onClick={() => setOpen(gap)}>
                {isUnlisted ? 'Confirm the inventory' : 'Accept for a time'}
              </Button>
            );
            return (
              <Notice key={gap.reason} tone="medium" action={action}>
                {gap.reason} {!isUnlisted && gap.remedy}
              </Notice>
            );
          })
        }
      </Capped>
      {coverage.accepted.map(({ reason, until, acceptedBecause }) => (
        <Notice key={reason}>
          {reason} Accepted until {until.slice(0, 10)}: “{acceptedBecause}”
        </Notice>
      ))}
      {open &&
        (open.kind === 'no-inventory' ? (
          <InventoryDialog onClose={close} />
        ) : (
          <AcceptDialog gap={open} onClose={close} />
        ))}
    </section>
  );
}
