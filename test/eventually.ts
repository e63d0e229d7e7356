import { vi } from 'vitest';

/** Tries the check until it passes. `vi.waitFor` alone gives up after a second, which a busy machine overruns. */
export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 40 });
