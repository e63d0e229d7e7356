import { LineamentError } from '@/engine/base/errors';
import { startServices } from '@/server/jobs/start-services';
import { type ProcessOptions, settingsOfProcess, untilStopSignal } from '../process-settings';
import { tuneForScans } from '../quick-start';

export async function runWorker(options: ProcessOptions): Promise<void> {
  const stopRequested = untilStopSignal();
  const settings = await settingsOfProcess(options);
  if (!settings.databaseUrl) {
    throw new LineamentError(
      'bad-input',
      'A worker needs DATABASE_URL, the Postgres that it shares with the consoles. With the embedded database, the console does the work itself.',
    );
  }
  tuneForScans();
  const services = await startServices({ ...settings, role: 'worker' });
  process.stdout.write('The Lineament worker is running.\n');
  await stopRequested;
  await services.stop();
}
