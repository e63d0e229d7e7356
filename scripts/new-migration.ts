import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { diffSchemas } from './schema-diff';

const SCHEMA = 'prisma/schema.prisma';
/** The schema as the migrations so far leave it. */
const MIGRATED = 'prisma/migrations/migrated.prisma';

const [name] = process.argv.slice(2);
if (!name || !/^\w+$/.test(name)) throw new Error('Usage: npm run migration -- name_of_the_change');

const schema = await readFile(SCHEMA, 'utf8');
const sql = await diffSchemas(existsSync(MIGRATED) ? await readFile(MIGRATED, 'utf8') : null, schema);
const folder = `prisma/migrations/${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}_${name}`;
await mkdir(folder, { recursive: true });
await writeFile(`${folder}/migration.sql`, sql);
await writeFile(MIGRATED, schema);
console.log(`Wrote ${folder}/migration.sql`);
