import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const PUBLIC_DATA = resolve(process.env.LINEAMENT_PUBLIC_DATA || '../shared');
export const CATALOGS = join(PUBLIC_DATA, 'data', 'catalogs');

if (!existsSync(CATALOGS))
  throw new Error(`${CATALOGS} does not exist. Set LINEAMENT_PUBLIC_DATA to the folder of public data.`);

export const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/** Every export, and every folder of them. */
export const CATALOG_NAMES = readdirSync(CATALOGS).filter(
  (name) => name.endsWith('.json') || statSync(join(CATALOGS, name)).isDirectory(),
);

export function recordsOf(name) {
  const path = join(CATALOGS, name);
  return name.endsWith('.json')
    ? readJson(path)
    : readdirSync(path)
        .sort()
        .flatMap((file) => readJson(join(path, file)));
}
