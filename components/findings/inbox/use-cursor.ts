import { useState } from 'react';

/** Outlives the list, so that coming back from a finding returns to its row. */
let lastCandidates: readonly string[] = [];

/**
 * The position of the current row, or -1. It follows its finding when rows come and go. When that finding
 * leaves the list, it passes to the next one that is left, or else to the one before.
 */
export function useCursor(items: readonly { id: string }[]): [number, (position: number) => void] {
  const [candidates, setCandidates] = useState(lastCandidates);
  const ids = items.map(({ id }) => id);
  const shown = new Set(ids);
  const setPosition = (position: number): void => {
    lastCandidates = [...ids.slice(position), ...ids.slice(0, position).reverse()];
    setCandidates(lastCandidates);
  };
  return [ids.indexOf(candidates.find((id) => shown.has(id)) ?? ''), setPosition];
}
