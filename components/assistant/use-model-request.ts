import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { explainError, INLINE_ERROR } from '@/components/shared/api/trpc';
import { useCancellable } from '@/components/shared/api/use-cancellable';
import { noteOn, type Receipt } from '@/engine/assistant/receipt';

export interface ModelRequest {
  ask(isFresh: boolean): void;
  cancel(): void;
  isPending: boolean;
  /** Why the last question left nothing to show. */
  note: string | null;
}

export function useModelRequest(
  request: (isFresh: boolean, signal: AbortSignal) => Promise<Receipt>,
): ModelRequest {
  const { run, cancel } = useCancellable();
  const [receipt, setReceipt] = useState<Receipt | null>(null);
  const { mutate, isPending, error } = useMutation({
    ...INLINE_ERROR,
    onMutate: () => setReceipt(null),
    mutationFn: (isFresh: boolean) => run(async (signal) => setReceipt(await request(isFresh, signal))),
  });
  const refusal = receipt && receipt.outcome !== 'accepted' ? noteOn(receipt) : null;
  return { ask: mutate, cancel, isPending, note: error ? explainError(error) : refusal };
}
