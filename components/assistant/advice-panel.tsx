import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, useTRPC } from '@/components/shared/api/trpc';
import { Notice } from '@/components/shared/ui/notice';
import type { Advice, Topic } from '@/server/assistant/advice';
import { AskButton } from './ask-button';
import { ModelWritten } from './model-written';
import { useModel } from './use-model';
import { type ModelRequest, useModelRequest } from './use-model-request';

const LABELS = {
  explain: { label: 'Explain', pendingLabel: 'Explaining' },
  triage: { label: 'Triage', pendingLabel: 'Triaging' },
};

export interface AdviceState {
  job: Topic['job'];
  advice: Advice | null;
  modelRequest: ModelRequest;
}

export function useAdvice(catalogId: string, topic: Topic): AdviceState {
  const advice = useQuery(useTRPC().assistant.advice.queryOptions({ catalogId, topic })).data ?? null;
  const modelRequest = useModelRequest((isFresh, signal) =>
    api.assistant.ask.mutate({ catalogId, topic, isFresh }, { signal }),
  );
  return { job: topic.job, advice, modelRequest };
}

/** With no model and no earlier answer, it shows nothing. A model is asked only when a button is pressed. */
export function AdvicePanel({ catalogId, jobs }: { catalogId: string; jobs: AdviceState[] }): ReactNode {
  const model = useModel(catalogId);
  if (!model && jobs.every(({ advice }) => !advice)) return null;
  return (
    <section aria-label="Assistant" className="space-y-3">
      {model && (
        <div className="flex flex-wrap items-center gap-2">
          {jobs.map(({ job, advice, modelRequest }) => (
            <AskButton
              key={job}
              modelRequest={modelRequest}
              isFresh={advice?.isStale === false}
              pendingLabel={LABELS[job].pendingLabel}
            >
              {advice ? `${LABELS[job].label} again` : LABELS[job].label}
            </AskButton>
          ))}
          <span className="text-muted text-xs wrap-anywhere">with {model.model}</span>
        </div>
      )}
      {jobs.map(({ job, advice, modelRequest: { note } }) => (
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
