import type { FeedPosition } from '@/server/core/catalogs/feed-position';
import type { FeedEvent } from '@/server/sources/datahub/feed/events';
import type { FeedTiming } from './feed-timing';

/** From this many entities on, changes are taken for an ingestion rather than for somebody's edit. */
const BULK = 20;
/** Past this many, a whole scan costs DataHub no more, and their names are not kept. */
export const MAX_URNS = 50_000;

type Change = Exclude<FeedEvent, { kind: 'ingestion' }>;

/** Changes that belong together, such as those of one ingestion run. */
interface Group {
  kind: Change['kind'];
  runId: string | null;
  urns: Set<string>;
  /** Where the feed stood before the first of them. */
  from: FeedPosition;
  firstAt: number;
  lastAt: number;
}

export interface Batch {
  /** Null if there are too many to name. */
  urns: string[] | null;
  /** Where the feed stood before the first of them, unless they are only reports. */
  from: FeedPosition | undefined;
}

/** Holds changes back until whatever is making them has finished, so that no scan sees half of an ingestion. */
export class PendingChanges {
  /** Oldest first. */
  private readonly groups = new Map<string, Group>();
  /** The last word of each ingestion, by its id. */
  private readonly runs = new Map<string, { isRunning: boolean; at: number }>();
  /** When each recent entity was created, oldest first. */
  private readonly created = new Map<string, number>();

  constructor(private readonly timing: FeedTiming) {}

  /** Reading on from here misses nothing that is still held. */
  get from(): FeedPosition | undefined {
    return [...this.groups.values()][0]?.from;
  }

  /** The changes that somebody may be waiting for. Reports are always on their way. */
  get awaited(): { from: FeedPosition | undefined; count: number } {
    const groups = [...this.groups.values()].filter(({ kind }) => kind !== 'report');
    return { from: groups[0]?.from, count: groups.reduce((sum, { urns }) => sum + urns.size, 0) };
  }

  add(events: readonly FeedEvent[], from: FeedPosition, now: number): void {
    for (const event of events) {
      if (event.kind === 'ingestion') this.runs.set(event.runId, { isRunning: event.isRunning, at: now });
      else this.addChange(event, from, now);
    }
    this.forgetOld(now);
  }

  /** A whole scan lists entities from an index that trails, so it may have dropped the newest. */
  repeatNewEntities(from: FeedPosition, now: number): void {
    for (const urn of this.created.keys()) this.addChange({ kind: 'report', urn }, from, now);
  }

  hasSettled(now: number): boolean {
    return [...this.groups.values()].some((group) => now >= this.dueAt(group));
  }

  /** Takes out what has settled. Null if nothing has. */
  take(now: number): Batch | null {
    const due = [...this.groups].filter(([, group]) => now >= this.dueAt(group));
    for (const [key] of due) this.groups.delete(key);
    const from = due.find(([, { kind }]) => kind !== 'report')?.[1].from;
    const urns = new Set(due.flatMap(([, group]) => [...group.urns]));
    if (urns.size > MAX_URNS) return { urns: null, from };
    // Those that are still changing are read with the rest of their group.
    const changing = [...this.groups.values()].filter(({ kind }) => kind !== 'report');
    const settled = [...urns].filter((urn) => !changing.some((group) => group.urns.has(urn)));
    return settled.length > 0 ? { urns: settled, from } : null;
  }

  private addChange(change: Change, from: FeedPosition, now: number): void {
    const { kind, urn } = change;
    const key = this.keyOf(change, now);
    const runId = change.kind === 'change' ? change.runId : null;
    const group = this.groups.get(key) ?? { kind, runId, urns: new Set(), from, firstAt: now, lastAt: now };
    this.groups.set(key, group);
    group.lastAt = now;
    if (group.urns.size <= MAX_URNS) group.urns.add(urn);
    if (change.kind !== 'change' || !change.isNew) return;

    this.created.delete(urn);
    this.created.set(urn, now);
    const deleted = this.groups.get('hard-delete');
    if (deleted?.urns.delete(urn) && deleted.urns.size === 0) this.groups.delete('hard-delete');
  }

  private keyOf(change: Change, now: number): string {
    if (change.kind === 'change') return change.runId === null ? `by ${change.actor}` : `run ${change.runId}`;
    // Reports never fall silent, so they are cut into spans of time.
    return change.kind === 'report' ? `reports ${Math.floor(now / this.timing.reportQuiet)}` : change.kind;
  }

  private dueAt(group: Group): number {
    const { ofRun, ofOthers } = this.timing.longestHold;
    const isOneJob = group.runId !== null || group.kind === 'hard-delete';
    return Math.min(this.settlesAt(group), group.firstAt + (isOneJob ? ofRun : ofOthers));
  }

  private settlesAt({ kind, runId, urns, firstAt, lastAt }: Group): number {
    const { quiet, bulkQuiet, runningQuiet, hardDeleteQuiet, reportQuiet } = this.timing;
    if (kind !== 'change') return lastAt + (kind === 'report' ? reportQuiet : hardDeleteQuiet);
    const run = runId === null ? undefined : this.runs.get(runId);
    if (run?.isRunning) return Math.max(lastAt, run.at) + runningQuiet;
    if (run || urns.size < BULK) return lastAt + quiet;
    return lastAt + Math.min(bulkQuiet.most, Math.max(bulkQuiet.least, lastAt - firstAt));
  }

  private forgetOld(now: number): void {
    for (const [urn, at] of this.created) {
      if (now - at < this.timing.indexLag && this.created.size <= MAX_URNS) break;
      this.created.delete(urn);
    }
    for (const [id, { at }] of this.runs) if (now - at > this.timing.wholeEvery) this.runs.delete(id);
  }
}
