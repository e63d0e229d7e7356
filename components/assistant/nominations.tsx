import { useMutation } from '@tanstack/react-query';
import { Crosshair, Ruler } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { VerdictChip } from '@/components/shared/risk-chip';
import { Button, ButtonLink } from '@/components/shared/ui/button';
import { Chip } from '@/components/shared/ui/chip';
import { CodeBlock } from '@/components/shared/ui/code-block';
import { DisclosureButton } from '@/components/shared/ui/disclosure-button';
import { ErrorNotice, Notice } from '@/components/shared/ui/notice';
import { EmptyState, Loaded, ShowMore } from '@/components/shared/ui/states';
import { listOf } from '@/engine/base/prose';
import type { ReceiptView } from '@/server/assistant/stored-receipts';
import { AskButton } from './ask-button';
import { ModelWritten } from './model-written';
import { useModel } from './use-model';
import { useModelRequest } from './use-model-request';
import { useReceipts } from './use-receipts';
import { ViewHeading } from './view-heading';

export function Nominations(): ReactNode {
  const { catalogId, routes } = useCatalog();
  const model = useModel(catalogId);
  const query = useReceipts({ job: 'nominate', outcome: 'accepted' });
  const modelRequest = useModelRequest((isFresh, signal) =>
    api.assistant.nominate.mutate({ catalogId, isFresh }, { signal }),
  );
  const action = model ? (
    <AskButton modelRequest={modelRequest} pendingLabel="Choosing" look="primary">
      Nominate a table
    </AskButton>
  ) : (
    <ButtonLink href={routes.assistant}>Set a model</ButtonLink>
  );
  return (
    <div className="space-y-5 p-6 pt-5">
      <ViewHeading title="Which table should be measured next?" action={action}>
        The model suggests a table to measure for re-identification risk, from those that hold data about
        people and have not been measured or nominated yet. Lineament checks the choice against the policy,
        writes the query and works out the verdict. Nothing runs until you press Measure.
      </ViewHeading>
      <div role="status" className="empty:hidden">
        {modelRequest.note && <Notice tone="medium">{modelRequest.note}</Notice>}
      </div>
      <Loaded query={query}>
        {({ pages }) =>
          pages[0]?.receipts.length ? (
            <ul aria-label="Nominations" className="space-y-4">
              {pages.flatMap(({ receipts }) =>
                receipts.map((one) => <Nomination key={one.id} receipt={one} />),
              )}
            </ul>
          ) : (
            <EmptyState icon={Crosshair} title="Nothing has been nominated">
              Any table can also be measured from its own page, with no model.
            </EmptyState>
          )
        }
      </Loaded>
      <ShowMore query={query} />
    </div>
  );
}

function Nomination({ receipt }: { receipt: ReceiptView }): ReactNode {
  const { catalogId, routes } = useCatalog();
  const [isOpen, setIsOpen] = useState(false);
  const measure = useMutation(useTRPC().assistant.measure.mutationOptions(INLINE_ERROR));
  if (receipt.outcome !== 'accepted' || receipt.result.job !== 'nominate') return null;
  const { asset, title, question, query, measured } = receipt.result;
  return (
    <li className="space-y-3 rounded-lg border p-4">
      <div className="flex items-center gap-2">
        {measured ? <VerdictChip verdict={measured.verdict} /> : <Chip>Not measured</Chip>}
        <h3 className="min-w-0 flex-1 font-semibold text-[15px] wrap-anywhere">
          {title} <span className="font-normal text-muted">by {listOf(question.columns, 20)}</span>
        </h3>
        <ButtonLink href={routes.asset(asset)} prefetch={false}>
          Open the table
        </ButtonLink>
        {!measured && (
          <Button
            needs="approve"
            disabled={measure.isPending}
            onClick={() => measure.mutate({ catalogId, receiptId: receipt.id })}
          >
            <Ruler /> {measure.isPending ? 'Measuring…' : 'Measure'}
          </Button>
        )}
      </div>
      {measured && <p className="text-[15px]">{measured.summary}</p>}
      <ErrorNotice error={measure.error} />
      <ModelWritten receipt={receipt} />
      <DisclosureButton isOpen={isOpen} onToggle={setIsOpen} className="text-muted">
        The query that Lineament wrote
      </DisclosureButton>
      {isOpen && <CodeBlock label="Query">{query}</CodeBlock>}
    </li>
  );
}
