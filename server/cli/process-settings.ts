import pino, { type Logger } from 'pino';
import { LineamentError } from '@/engine/base/errors';
import { escapeControls } from '@/engine/base/untrusted-text';
import { DETECTORS } from '@/engine/detectors';
import type { Policy } from '@/engine/policy/policy';
import { faultsOfRules } from '@/engine/routing/rule-faults';
import { publicUrlIn } from '@/server/auth/settings';
import type { Settings } from '@/server/jobs/start-services';
import { assistantIn } from '@/server/platform/assistant-environment';
import { inDiskTerms } from '@/server/platform/file-errors';
import { homeFolder } from '@/server/platform/home';
import { STOP_SIGNALS } from '@/server/platform/interruption';
import { loadPolicy } from './load-policy';

const LEVELS = ['debug', 'info', 'warn', 'error', 'silent'];

export interface ProcessOptions {
  policy?: string;
  work?: boolean;
  newKey?: boolean;
}

/** What a console or a worker is told by its flags and its environment. */
export async function settingsOfProcess({ policy, work = true, newKey }: ProcessOptions): Promise<Settings> {
  const { DATABASE_URL, LINEAMENT_SECRET_KEY, LINEAMENT_LOG_LEVEL } = process.env;
  if (!work && !DATABASE_URL)
    throw new LineamentError(
      'bad-input',
      '--no-work needs DATABASE_URL: no worker can share the embedded database.',
    );
  return {
    home: homeFolder(),
    databaseUrl: DATABASE_URL || undefined,
    secretKey: LINEAMENT_SECRET_KEY,
    isNewKey: newKey,
    role: work ? 'console' : 'front',
    publicUrl: publicUrlIn(process.env),
    policy: await loadRoutablePolicy(policy),
    assistant: assistantIn(process.env),
    log: createLog(LINEAMENT_LOG_LEVEL?.toLowerCase() || 'info'),
  };
}

/** Call it first, so that a signal during start-up still closes the database properly. */
export function untilStopSignal(): Promise<void> {
  return new Promise((done) => {
    for (const signal of STOP_SIGNALS) process.on(signal, () => done());
  });
}

function createLog(level: string): Logger {
  if (!LEVELS.includes(level))
    throw new LineamentError('bad-input', `LINEAMENT_LOG_LEVEL must be one of ${LEVELS.join(', ')}.`);
  return pino(
    {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: briefly },
      hooks: { streamWrite: escapeControls },
    },
    // Pino's own stream would throw from each call while the log's disk is full.
    process.stderr,
  );
}

/** Libraries hang requests, rows and clients on their errors, and those may hold secrets. */
function briefly(thrown: unknown): object {
  const error = inDiskTerms(thrown);
  if (!(error instanceof Error)) return { message: String(error) };
  if (error instanceof LineamentError) return { message: error.message };
  const { type, message, stack, code } = pino.stdSerializers.err(error);
  return { type, message, code, stack };
}

async function loadRoutablePolicy(source: string | undefined): Promise<Policy> {
  const policy = await loadPolicy(source);
  const faults = faultsOfRules(policy.routing.rules, DETECTORS);
  if (faults.length > 0) throw new LineamentError('bad-input', faults.join(' '));
  return policy;
}
