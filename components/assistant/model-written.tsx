import { ArrowRight, Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { SeverityChip } from '@/components/shared/severity-chip';
import { Chip } from '@/components/shared/ui/chip';
import { Facts } from '@/components/shared/ui/section';
import { TimeAgo } from '@/components/shared/ui/time';
import { describeCost, type Explanation, type Result, type Triage } from '@/engine/assistant/receipt';
import type { ReceiptView } from '@/server/assistant/stored-receipts';

type Accepted = Extract<ReceiptView, { outcome: 'accepted' }>;

/** The one frame for a model's words, so that they are never taken for a detector's. They are shown as plain text. */
export function ModelWritten({ receipt, isStale }: { receipt: Accepted; isStale?: boolean }): ReactNode {
  return (
    <div className="space-y-3 rounded-lg border border-accent/40 border-dashed p-4 wrap-anywhere">
      <p className="flex flex-wrap items-center gap-2 text-muted text-xs">
        <Chip icon={Sparkles} tone="accent">
          Model-written
        </Chip>
        {isStale && <Chip tone="medium">The facts have changed since this was written</Chip>}
        <span>
          {receipt.model} · <TimeAgo at={receipt.at} /> · {describeCost(receipt)}
        </span>
      </p>
      <Words result={receipt.result} />
      {receipt.toolsNote && <p className="text-muted text-xs">{receipt.toolsNote}</p>}
    </div>
  );
}

function Words({ result }: { result: Result }): ReactNode {
  if (result.job === 'explain') return <Report {...result} />;
  return result.job === 'triage' ? <Opinion {...result} /> : <p className="max-w-4xl">{result.reason}</p>;
}

function Report({ headline, whatHappened, impact, nextSteps }: Explanation): ReactNode {
  const steps = (
    <ol className="list-decimal space-y-0.5 pl-4.5">
      {nextSteps.map((step, at) => (
        <li key={at}>{step}</li>
      ))}
    </ol>
  );
  return (
    <div className="max-w-4xl space-y-2">
      <p className="font-semibold text-[15px]">{headline}</p>
      <Facts
        facts={[
          ['What happened', whatHappened],
          ['Impact', impact],
          ['Next steps', steps],
        ]}
      />
    </div>
  );
}

function Opinion({ from, to, reason }: Triage): ReactNode {
  return (
    <div className="max-w-4xl space-y-2">
      <p className="flex flex-wrap items-center gap-2">
        Detector <SeverityChip severity={from} /> <ArrowRight className="text-muted" /> Assistant{' '}
        <SeverityChip severity={to} />
        <span className="text-muted">
          CI checks and the order of the inbox still use the detector's severity.
        </span>
      </p>
      <p>{reason}</p>
    </div>
  );
}
