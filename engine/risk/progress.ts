export interface Progress {
  label: string;
  fraction: number;
}

/** Long work awaits this between its steps, so a caller can pause it there, or stop it by throwing. */
export type OnProgress = (progress: Progress) => void | Promise<void>;

const MAX_STRETCH_MS = 50;

/**
 * Passes progress on now and then, and gives the event loop a turn each time. Without that, a search would not
 * notice a signal or a message until it had finished.
 */
export function pausing(report: (progress: Progress) => void): OnProgress {
  let lastPause = Number.NEGATIVE_INFINITY;
  return async (progress) => {
    if (performance.now() - lastPause < MAX_STRETCH_MS) return;
    await new Promise((resolve) => setTimeout(resolve));
    lastPause = performance.now();
    report(progress);
  };
}
