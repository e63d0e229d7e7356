import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, useTRPC } from '@/components/shared/api/trpc';
import { Notice } from '@/components/shared/ui/notice';
import type { Advice, Topic } from '@/server/assistant/advice';
import { AskButton } from './ask-button';
import { ModelWritten } from './model-written';
import { type Asking, useAsking } from './use-asking';
import { useModel } from './use-model';

const WORDS = {
  explain: { label: 'Explain', doing: 'Explaining' },
  triage: { label: 'Triage', doing: 'Triaging' },
};

export interface Adviser {
  job: Topic['job'];
  advice: Advice | null;
  asking: Asking;
}

export function useAdviser(catalogId: string, topic: Topic): Adviser {
  const advice = useQuery(useTRPC().assistant.advice.queryOptions({ catalogId, topic })).data ?? null;
  const asking = useAsking((isFresh, signal) =>
    api.assistant.ask.mutate({ catalogId, topic, isFresh }, { signal }),
  );
  return { job: topic.job, advice, asking };
}

/** With no model and no earlier answer, it shows nothing. A model is asked only when a button is pressed. */
export function AdvicePanel({ catalogId, advisers }: { catalogId: string; advisers: Adviser[] }): ReactNode {
  const model = useModel(catalogId);
  if (!model && advisers.every(({ advice }) => !advice)) return null;
  return (
    <section aria-label="Assistant" className="space-y-3">
      {model && (
        <div className="flex flex-wrap items-center gap-2">
          {advisers.map(({ job, advice, asking }) => (
            <AskButton key={job} asking={asking} isFresh={advice?.isStale === false} doing={WORDS[job].doing}>
              {advice ? `${WORDS[job].label} again` : WORDS[job].label}
            </AskButton>
          ))}
          <span className="text-muted text-xs wrap-anywhere">with {model.model}</span>
        </div>
      )}
      {advisers.map(({ job, advice, asking: { note } }) => (
        <div key={job} role="status" className="space-y-3 empty:hidden">
          {note && <Notice tone="medium">{note} Nothing else on this page depends on it.</Notice>}
          {advice?.receipt.outcome === 'accepted' && (
            <ModelWritten receipt={advice.receipt} isStale={advice.isStale} />
          )}
        </div>
      ))}
    </section>
  );
}
