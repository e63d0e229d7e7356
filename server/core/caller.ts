import type { Logger } from 'pino';
import type { Role } from '@/engine/base/permissions';
import type { Policy } from '@/engine/policy/policy';
import type { AssistantEnvironment } from '@/server/platform/assistant-environment';
import type { Db } from '@/server/platform/db/database';
import type { Secrets } from '@/server/platform/secrets';
import type { WritePatience } from '@/server/writeback/write-target';
import type { GraphService } from './graph/graph-service';

/** Whoever a change is recorded under. */
export interface Actor {
  name: string;
  /** The person, or the token's owner. */
  id?: string;
  /** Without one, it may do nothing through the API. */
  role?: Role;
  /** Only a token has them. */
  scopes?: readonly string[];
}

/** Where there is no sign-in, every request comes from the person at this machine. */
export const LOCAL_USER = { name: 'local user', id: 'local', role: 'admin' } as const satisfies Actor;
/** For what time or a scan does, rather than a person. */
export const SYSTEM: Actor = { name: 'Lineament' };

export interface Services {
  /** The data folder. */
  home: string;
  db: Db;
  log: Logger;
  /** For catalogs that have none of their own. */
  policy: Policy;
  writePatience: WritePatience;
  secrets: Secrets;
  assistant: AssistantEnvironment;
  graph: GraphService;
  /** Where people reach the console, for links in messages. */
  publicUrl?: string;
  enqueueScan(scanId: number): Promise<void>;
  /** Has the writer look at a catalog: for pending writes, and for what follows from a scan or a decision. */
  wakeWriter(catalogId: string): void;
}

/** The first argument of every service call. */
export interface Caller extends Services {
  actor: Actor;
  /** Where the actor reached the console, for links back to it. */
  consoleUrl?: string;
}
