import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** The data folder. */
export function homeFolder(): string {
  return resolve(process.env.LINEAMENT_HOME || join(homedir(), '.lineament'));
}
