import { useMutation, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { readAgain } from '@/components/shared/api/read-again';
import { api, useTRPC } from '@/components/shared/api/trpc';
import { useCancellable } from '@/components/shared/api/use-cancellable';
import { useCatalog } from '@/components/shared/catalog-context';
import { useNotify } from '@/components/shared/ui/toast';
import { count } from '@/engine/base/prose';
import { AskButton } from './ask-button';
import { useModel } from './use-model';

/** Asks about one finding after another, and stops when the model does not answer. */
export function TriageSelected({ ids }: { ids: readonly string[] }): ReactNode {
  const { catalogId } = useCatalog();
  const model = useModel(catalogId);
  const notify = useNotify();
  const queryClient = useQueryClient();
  const triages = useTRPC().assistant.triages.queryFilter();
  const { run, cancel } = useCancellable();
  const [progress, setProgress] = useState('');

  const triageAll = async (signal: AbortSignal): Promise<void> => {
    let vetoed = 0;
    for (const [at, findingId] of ids.entries()) {
      setProgress(`${at + 1} of ${ids.length}`);
      const receipt = await api.assistant.ask.mutate(
        { catalogId, topic: { job: 'triage', findingId } },
        { signal },
      );
      if (receipt.outcome === 'failed') throw new Error(receipt.note);
      if (receipt.outcome === 'vetoed') vetoed++;
      void readAgain(queryClient, triages);
    }
    const rest =
      vetoed > 0 ? ` ${count(vetoed, 'answer was', 'answers were')} vetoed; the receipts say why.` : '';
    notify({ text: `The assistant triaged ${count(ids.length - vetoed, 'finding')}.${rest}` });
  };
  const { mutate, isPending } = useMutation({ mutationFn: () => run(triageAll) });
  if (!model || (ids.length === 0 && !isPending)) return null;
  return (
    <AskButton
      modelRequest={{ ask: () => mutate(), cancel, isPending }}
      pendingLabel={`Triaging ${progress}`}
    >
      Triage
    </AskButton>
  );
}
