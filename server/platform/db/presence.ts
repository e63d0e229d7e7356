import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { hostname } from 'node:os';
import pg from 'pg';
import type { Logger } from 'pino';
import { messageOf } from '@/engine/base/errors';
import { version } from '@/package.json';
import type { Database, Db } from './database';

/** A `console` also works, unless it is a `front`, which leaves that to others. */
export type Role = 'console' | 'front' | 'worker';

export interface Member {
  id: string;
  role: Role;
  version: string;
  /** A digest of its policy for catalogs that have none of their own. */
  policy: string;
  host: string;
}

interface Signals {
  job: [queue: string];
  write: [catalogId: string];
  /** A scan has ended. The snapshot that it replaced is named, if it replaced one. */
  scanned: [snapshotId: string];
  /** It was cut off for a while, and may have missed any of the others. */
  rejoined: [];
}

const CHANNEL = 'lineament';
const PING_MS = 2_000;
/** Postgres itself ends the session of a process that is frozen or cut off for this long. */
const SILENCE_SECONDS = 45;

/** Postgres keeps 63 bytes of it, so the host comes last. */
const nameOf = ({ role, id, version, policy, host }: Member): string =>
  ['lineament', role, id, version, policy, host].join(' ');

/** The processes that are using a Postgres server's database now. */
export async function membersIn(db: Pick<Db, '$queryRaw'>): Promise<Member[]> {
  const sessions = await db.$queryRaw<{ name: string }[]>`
    SELECT application_name AS name FROM pg_stat_activity
    WHERE datname = current_database() AND application_name LIKE 'lineament %' ORDER BY backend_start`;
  return sessions.map(({ name }) => {
    const [, role, id = '', version = '', policy = '', host = ''] = name.split(' ');
    return { role: role as Role, id, version, policy, host };
  });
}

/**
 * This process among those that share its database. It is alive for as long as it holds one named session,
 * so a killed one is known at once, and no two clocks have to agree. The same session carries signals,
 * which only save waiting: whatever they announce is a row that a sweep would find.
 */
export class Presence extends EventEmitter<Signals> {
  readonly self: Member;
  private session: pg.Client | null = null;
  private timer: NodeJS.Timeout | undefined;
  private pinging: Promise<void> | null = null;

  constructor(
    private readonly database: Pick<Database, 'db' | 'pool' | 'isEmbedded' | 'embedded'>,
    private readonly log: Logger,
    { role, policy }: Pick<Member, 'role' | 'policy'>,
  ) {
    super();
    this.self = { id: randomBytes(5).toString('hex'), role, version, policy, host: hostname() };
  }

  async join(): Promise<void> {
    const { embedded } = this.database;
    if (embedded) {
      embedded.on('lost', ({ message }) => this.reportLoss(message));
      embedded.on('recovered', () => this.reportReturn());
      return;
    }
    await this.connect();
    this.timer = setInterval(() => {
      this.pinging ??= this.ping().finally(() => {
        this.pinging = null;
      });
    }, PING_MS);
  }

  async members(): Promise<Member[]> {
    return this.database.isEmbedded ? [this.self] : membersIn(this.database.db);
  }

  /** Read the rows that name their holders first, or one that has only just joined would pass for dead. */
  async liveIds(): Promise<Set<string>> {
    return new Set([this.self, ...(await this.members())].map(({ id }) => id));
  }

  /** Tells every process, this one first. */
  signal(name: Exclude<keyof Signals, 'rejoined'>, subject: string): void {
    this.emit(name, subject);
    if (this.database.isEmbedded) return;
    const payload = `${this.self.id} ${name} ${subject}`;
    this.database.pool.query('SELECT pg_notify($1, $2)', [CHANNEL, payload]).catch(() => {});
  }

  async leave(): Promise<void> {
    clearInterval(this.timer);
    await this.pinging;
    await this.session?.end();
  }

  private async connect(): Promise<void> {
    const session = new pg.Client({ ...this.database.pool.options, query_timeout: SILENCE_SECONDS * 1000 });
    // The next ping fails too, and reports it.
    session.on('error', () => {});
    session.on('notification', ({ payload = '' }) => {
      const [sender, name, subject = ''] = payload.split(' ');
      if (sender !== this.self.id && (name === 'job' || name === 'write' || name === 'scanned'))
        this.emit(name, subject);
    });
    try {
      await session.connect();
      await session.query(`SET idle_session_timeout = '${SILENCE_SECONDS}s'; LISTEN ${CHANNEL}`);
      await session.query("SELECT set_config('application_name', $1, false)", [nameOf(this.self)]);
    } catch (error) {
      await session.end();
      throw error;
    }
    this.session = session;
  }

  private async ping(): Promise<void> {
    try {
      if (this.session) return void (await this.session.query('SELECT 1'));
      await this.connect();
      this.reportReturn();
    } catch (error) {
      if (this.session) this.reportLoss(messageOf(error));
      await this.session?.end();
      this.session = null;
    }
  }

  private reportLoss(cause: string): void {
    this.log.warn({ cause }, 'The database was lost');
  }

  private reportReturn(): void {
    this.log.info('The database answers again');
    this.emit('rejoined');
  }
}
