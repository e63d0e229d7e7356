import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { useCatalog } from '@/components/shared/catalog-context';
import { Chip, type Tone } from '@/components/shared/ui/chip';
import { CodeBlock } from '@/components/shared/ui/code-block';
import { DisclosureButton } from '@/components/shared/ui/disclosure-button';
import { Facts } from '@/components/shared/ui/section';
import { formatTime } from '@/components/shared/ui/time';
import { parseReply } from '@/engine/assistant/answers';
import { describeCost, noteOn, type Receipt } from '@/engine/assistant/receipt';
import { isFindingSubject } from '@/engine/assistant/task';
import { capitalize, count } from '@/engine/base/prose';
import type { ReceiptView } from '@/server/assistant/stored-receipts';
import { ModelWritten } from './model-written';

export const OUTCOME_LOOKS: Record<Receipt['outcome'], { label: string; tone: Tone }> = {
  accepted: { label: 'Accepted', tone: 'good' },
  vetoed: { label: 'Vetoed', tone: 'high' },
  failed: { label: 'No answer', tone: 'neutral' },
};

export function ReceiptRow({ receipt }: { receipt: ReceiptView }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const { at, job, tokens, isCached } = receipt;
  const { title } =
    receipt.outcome === 'accepted' && receipt.result.job === 'nominate' ? receipt.result : receipt;
  const { label, tone } = OUTCOME_LOOKS[receipt.outcome];
  return (
    <li>
      <div className="flex h-10 px-3 hover:bg-hover">
        <DisclosureButton isOpen={isOpen} onToggle={setIsOpen} className="gap-3">
          <Chip tone={tone} className="w-20 justify-center">
            {label}
          </Chip>
          <span className="w-16 shrink-0 text-muted">{capitalize(job)}</span>
          <span className="min-w-0 flex-1 truncate">
            <span className="font-medium">{title}</span>
            {receipt.outcome !== 'accepted' && <span className="ml-2 text-muted">{receipt.note}</span>}
          </span>
          <span className="shrink-0 text-muted tabular-nums">
            {isCached ? 'Cached' : tokens && count(tokens.input + tokens.output, 'token')}
          </span>
          <time dateTime={at} className="w-38 shrink-0 text-right text-muted tabular-nums">
            {formatTime(at)}
          </time>
        </DisclosureButton>
      </div>
      {isOpen && <ReceiptDetails receipt={receipt} />}
    </li>
  );
}

function ReceiptDetails({ receipt }: { receipt: ReceiptView }): ReactNode {
  const { routes } = useCatalog();
  const { subject, title, model, actor, lookups, toolsNote, input, reply } = receipt;
  const finding = isFindingSubject(subject) && (
    <Link href={routes.finding(subject)} prefetch={false} className="underline">
      {title}
    </Link>
  );
  const calls = lookups.length > 0 && (
    <ul>
      {lookups.map(({ tool, input: given, outcome }, at) => (
        <li key={at}>
          <code className="text-xs">{`${tool}(${given})`}</code> <span className="text-muted">{outcome}</span>
        </li>
      ))}
    </ul>
  );
  return (
    <div className="space-y-3 pt-2 pr-4 pb-4 pl-10 wrap-anywhere">
      {receipt.outcome === 'accepted' && <ModelWritten receipt={receipt} />}
      <Facts
        facts={[
          ['Why not shown', receipt.outcome !== 'accepted' && noteOn(receipt)],
          ['Finding', finding],
          ['Asked by', actor],
          ['Model', `${model} · ${describeCost(receipt)}`],
          ['Looked up', calls],
          ['Tools', receipt.outcome !== 'accepted' && toolsNote],
        ]}
      />
      <div className="grid gap-3 lg:grid-cols-2">
        <Transcript label="What was sent to the model" text={input} />
        {reply !== null && <Transcript label="The model's raw reply" text={reply} />}
      </div>
    </div>
  );
}

function Transcript({ label, text }: { label: string; text: string }): ReactNode {
  const json = parseReply(text);
  return (
    <div className="min-w-0 space-y-1">
      <p className="text-muted">{label}</p>
      <CodeBlock label={label}>{json === undefined ? text : JSON.stringify(json, null, 2)}</CodeBlock>
    </div>
  );
}
