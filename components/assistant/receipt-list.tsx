import { ReceiptText } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { BOX_CLASS } from '@/components/shared/ui/section';
import { Segmented } from '@/components/shared/ui/segmented';
import { EmptyState, Loaded, ShowMore } from '@/components/shared/ui/states';
import { OUTCOMES } from '@/engine/assistant/receipt';
import { count, formatNumber } from '@/engine/base/prose';
import { OUTCOME_LOOKS, ReceiptRow } from './receipt-row';
import { useReceipts } from './use-receipts';
import { ViewHeading } from './view-heading';

const FILTERS = [
  { value: null, label: 'All' },
  ...OUTCOMES.map((value) => ({ value, label: OUTCOME_LOOKS[value].label })),
];

export function ReceiptList(): ReactNode {
  const [outcome, setOutcome] = useQueryState('outcome', parseAsStringLiteral(OUTCOMES));
  const query = useReceipts({ outcome });
  return (
    <Loaded query={query}>
      {({ pages }) => {
        const { accepted = 0, vetoed = 0, failed = 0, tokens = 0 } = pages[0]?.totals ?? {};
        const receipts = pages.flatMap((page) => page.receipts);
        if (accepted + vetoed + failed === 0)
          return (
            <EmptyState icon={ReceiptText} title="No model has been asked anything">
              Each question leaves a receipt here: what was sent, what came back, whether it was accepted, and
              how many tokens it took.
            </EmptyState>
          );
        return (
          <div className="space-y-5 p-6 pt-5">
            <ViewHeading
              title={`${count(accepted, 'answer was', 'answers were')} accepted, and ${formatNumber(vetoed)} vetoed`}
              action={<Segmented label="Outcome" options={FILTERS} value={outcome} onChange={setOutcome} />}
            >
              They took {count(tokens, 'token')}, as the model's server counts them.
              {failed > 0 && ` ${count(failed, 'question')} got no answer.`}
            </ViewHeading>
            {receipts.length > 0 ? (
              <ul aria-label="Receipts" className={BOX_CLASS}>
                {receipts.map((receipt) => (
                  <ReceiptRow key={receipt.id} receipt={receipt} />
                ))}
              </ul>
            ) : (
              <EmptyState icon={ReceiptText} title="No receipt has that outcome" />
            )}
            <ShowMore query={query} />
          </div>
        );
      }}
    </Loaded>
  );
}
