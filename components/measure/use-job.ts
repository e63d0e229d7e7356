import { useEffect, useState } from 'react';
import type { Progress } from '@/engine/risk/progress';
import { asFailure, type Watcher } from './engine-client';
import type { Failure } from './worker/failure';

export type Task<Result> = (watcher: Watcher) => Promise<Result>;

export interface Job<Result> {
  /** While a new task runs, this is still the result of the one before. */
  result?: Result;
  failure?: Failure;
  isRunning: boolean;
  progress?: Progress;
  isCancelled: boolean;
  cancel(): void;
  restart(): void;
}

/**
 * Runs a memoised task, and stops it when another takes its place. It is not a query, since those are
 * cached and refetched, and nothing about a file should outlive it. With `isWaiting`, it lets another job go first.
 */
export function useJob<Result>(task: Task<Result> | null, isWaiting = false): Job<Result> {
  const [ended, setEnded] = useState<{ task: Task<Result>; result?: Result; failure?: Failure }>();
  const [progress, setProgress] = useState<Progress>();
  // In a box, because React would call a bare function.
  const [cancelled, setCancelled] = useState<{ task: Task<Result> | null }>();
  const isCancelled = task !== null && cancelled?.task === task;
  // Effects run again when a hidden page is shown, and a task that has ended must not.
  const hasEnded = ended?.task === task;
  useEffect(() => {
    if (!task || hasEnded || isCancelled || isWaiting) return;
    const controller = new AbortController();
    const { signal } = controller;
    task({ signal, onProgress: (latest) => signal.aborted || setProgress(latest) }).then(
      (result) => signal.aborted || setEnded({ task, result }),
      (error: unknown) => signal.aborted || setEnded({ task, failure: asFailure(error) }),
    );
    return () => {
      controller.abort();
      setProgress(undefined);
    };
  }, [task, hasEnded, isCancelled, isWaiting]);

  const controls = {
    isCancelled,
    cancel: () => setCancelled({ task }),
    restart: () => setCancelled(undefined),
  };
  if (!task || isCancelled) return { ...controls, isRunning: false };
  if (hasEnded) return { ...controls, result: ended.result, failure: ended.failure, isRunning: false };
  return { ...controls, result: ended?.result, isRunning: true, progress };
}
