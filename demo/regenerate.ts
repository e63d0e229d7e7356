import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { takeStoredPolicy } from '@/engine/policy/stored-policy';
import { buildRecord } from '@/engine/record/build-record';
import { jsonReport } from '@/server/cli/reporters/json';
import { openSources } from '@/server/sources/open-sources';
import { readSources } from '@/server/sources/read-sources';
import { assembleCatalog } from '@/server/sources/sql/assemble-catalog';
import { buildDemoFiles, DEMO_FOLDER } from './artifacts';
import { VARIANTS } from './metadata';
import { ADDED_SINCE_SIGN_OFF, DEMO_POLICY } from './policy';

for (const variant of VARIANTS) {
  for (const [name, text] of Object.entries(await buildDemoFiles(variant))) {
    const path = join(DEMO_FOLDER, name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text);
    console.log(`Wrote demo/${name}`);
  }
}

// The record that the demo's console starts with, as it was signed off before the faults were planted.
const { store } = await readSources(await openSources([join(DEMO_FOLDER, 'catalogs', 'healthy')], undefined));
takeStoredPolicy(store);
const activities = DEMO_POLICY.activities.filter(({ name }) => name !== ADDED_SINCE_SIGN_OFF);
const catalog = await assembleCatalog(store, { home: join(DEMO_FOLDER, '..', 'dist', 'demo-home') });
const record = buildRecord(catalog, { ...DEMO_POLICY, activities });
await writeFile(join(DEMO_FOLDER, 'catalogs', 'signed-record.json'), [...jsonReport(record)].join(''));
console.log('Wrote demo/catalogs/signed-record.json');
