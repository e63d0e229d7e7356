import type { Logger } from 'pino';
import type { Policy } from '@/engine/policy/policy';
import type { Actor } from '@/server/platform/actors';
import type { AssistantEnvironment } from '@/server/platform/assistant-environment';
import type { Db } from '@/server/platform/db/database';
import type { LongTransaction } from '@/server/platform/db/long-transaction';
import type { JobQueue } from '@/server/platform/job-queue';
import type { Secrets } from '@/server/platform/secrets';
import type { WriteTimeouts } from '@/server/sources/datahub/write-timeouts';
import type { GraphService } from './graph/graph-service';

export interface Services {
  /** The data folder. */
  home: string;
  db: Db;
  log: Logger;
  /** For catalogs that have none of their own. */
  policy: Policy;
  writeTimeouts: WriteTimeouts;
  secrets: Secrets;
  assistant: AssistantEnvironment;
  graph: GraphService;
  /** Where people reach the console, for links in messages. */
  publicUrl?: string;
  queue: JobQueue;
  /** This process, among those that share the database. */
  processId: string;
  /** Has the writer look at a catalog: for pending writes, and for what follows from a scan or a decision. */
  wakeWriter(catalogId: string): void;
  /** Lets waiting requests use the database, between the slices of a long job. */
  giveWay(): Promise<void>;
  longTransaction: LongTransaction;
}

/** The first argument of every service call. */
export interface Caller extends Services {
  actor: Actor;
  /** Where the actor reached the console, for links back to it. */
  consoleUrl?: string;
}

export interface InCatalog {
  catalogId: string;
}
