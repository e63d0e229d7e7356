import { setTimeout as sleep } from 'node:timers/promises';
import type { Pool } from 'pg';

/** About what a page's request needs for all of its queries. */
const PAUSE_MS = 40;

/**
 * For between the slices of a long job. A request makes several queries, and on one connection each would wait for a
 * slice of its own. So the job pauses if somebody has taken the connection that it has just let go.
 */
export async function giveWay(pool: Pool): Promise<void> {
  if (pool.idleCount === 0) await sleep(PAUSE_MS);
}
