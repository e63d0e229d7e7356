import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/shared/ui/button';
import { CappedList } from '@/components/shared/ui/capped';
import { useCopy } from '@/components/shared/ui/copy-button';
import { Section } from '@/components/shared/ui/section';
import { indexByUrn } from '@/engine/catalog/place-name';
import type { ChangeReview } from '@/engine/change/review';
import { namesOfAssets } from '@/engine/change/wording';

export function WhomToTell({ review }: { review: ChangeReview }): ReactNode {
  const copy = useCopy();
  const assets = indexByUrn(review.assets);
  const rows = review.whomToTell.map(({ owner, assets: urns }) => ({
    owner,
    names: namesOfAssets(urns, assets),
  }));
  const message = (): string =>
    [
      review.summary,
      '',
      ...rows.map(({ owner, names }) => `${owner ?? 'No owner'}: ${names}`),
      '',
      location.href,
    ].join('\n');
  const action = (
    <Button look="ghost" onClick={() => copy(message(), 'a message for them')}>
      <Copy /> Copy a message
    </Button>
  );
  return (
    <Section title="Whom to tell" aside={action}>
      <CappedList label="Whom to tell" items={rows} max={6}>
        {({ owner, names }) => (
          <li key={owner ?? ''} className="wrap-anywhere px-3 py-2">
            <p className={owner === null ? 'font-medium text-medium' : 'font-medium'}>
              {owner ?? 'No owner'}
            </p>
            <p className="text-muted text-xs">{names}</p>
          </li>
        )}
      </CappedList>
    </Section>
  );
}
