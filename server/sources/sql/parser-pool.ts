import { availableParallelism } from 'node:os';
import { type Outcome, ParserThread } from './parser-thread';
import type { SqlRequest } from './sql-worker';

/** The calling thread resolves what they parse. It needs a core, and cannot keep up with more than two. */
const MAX_THREADS = Math.min(2, Math.max(1, availableParallelism() - 1));
/** A thread starts cold, and is worth its start and its memory only if this much SQL is waiting. */
const LONG_BACKLOG = 1_000_000;

interface PoolOptions {
  timeoutMs?: number;
  /** Keeps a thread for the next scan, since starting one takes far longer than parsing an edited model. */
  keepsThread?: boolean;
}

/** Shares texts out among as many threads as they are worth. */
export class ParserPool {
  private readonly threads: ParserThread[] = [];
  private readonly begun = new Map<string, Promise<Outcome>>();

  constructor(private readonly options: PoolOptions = {}) {}

  /** Starts on a text that `parse` will probably be asked for, under the same key. */
  begin(key: string, request: SqlRequest): void {
    const outcome = this.parse(key, request);
    outcome.catch(() => {});
    this.begun.set(key, outcome);
  }

  parse(key: string, request: SqlRequest): Promise<Outcome> {
    const begun = this.begun.get(key);
    this.begun.delete(key);
    return begun ?? this.chooseThread().ask(request);
  }

  /** Says that nothing more is needed for now. */
  async release(): Promise<void> {
    const kept = this.options.keepsThread && this.begun.size === 0 ? 1 : 0;
    this.begun.clear();
    await Promise.all(this.threads.splice(kept).map((thread) => thread.close()));
  }

  private chooseThread(): ParserThread {
    const [idlest] = this.threads.toSorted((a, b) => a.backlog - b.backlog);
    if (idlest && (idlest.backlog < LONG_BACKLOG || this.threads.length === MAX_THREADS)) return idlest;
    const thread = new ParserThread(this.options.timeoutMs);
    this.threads.push(thread);
    return thread;
  }
}
