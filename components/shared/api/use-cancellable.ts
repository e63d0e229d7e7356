import { useRef } from 'react';

interface Cancellable {
  /** Runs a request that `cancel` ends. A cancelled one is no error. */
  run(request: (signal: AbortSignal) => Promise<unknown>): Promise<void>;
  cancel(): void;
}

export function useCancellable(): Cancellable {
  const current = useRef<AbortController | null>(null);
  return {
    async run(request) {
      const controller = new AbortController();
      current.current = controller;
      try {
        await request(controller.signal);
      } catch (error) {
        if (!controller.signal.aborted) throw error;
      }
    },
    cancel: () => current.current?.abort(),
  };
}
