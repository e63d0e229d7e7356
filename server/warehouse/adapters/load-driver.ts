import { createRequire } from 'node:module';
import { LineamentError } from '@/engine/base/errors';

/** Loads a driver that is an optional peer dependency. It is not bundled, so the default install stays small. */
export function loadDriver<Driver>(name: string, warehouse: string): Driver {
  const load = createRequire(import.meta.url);
  try {
    load.resolve(name);
  } catch {
    const [packageName] = /^(@[^/]+\/)?[^/]+/.exec(name) ?? [name];
    throw new LineamentError(
      'bad-input',
      `${warehouse} needs its driver. Run \`npm install ${packageName}\` in the folder where Lineament is installed.`,
    );
  }
  return load(name);
}
