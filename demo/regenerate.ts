import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { buildDemoFiles, DEMO_FOLDER } from './artifacts';
import { VARIANTS } from './metadata';

for (const variant of VARIANTS) {
  for (const [name, text] of Object.entries(await buildDemoFiles(variant))) {
    const path = join(DEMO_FOLDER, name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text);
    console.log(`Wrote demo/${name}`);
  }
}
