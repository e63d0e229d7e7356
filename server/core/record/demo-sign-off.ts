import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { recordSchema } from '@/engine/record/record-schema';
import type { Db } from '@/server/platform/db/database';
import { PACKAGE_ROOT } from '@/server/platform/package-root';
import { saveSignOff } from './sign-offs';

/** The demo's record was signed before its faults were planted, so that there are changes to show. */
export async function addDemoSignOff(db: Db, catalogId: string): Promise<void> {
  const text = await readFile(join(PACKAGE_ROOT, 'demo', 'catalogs', 'signed-record.json'), 'utf8');
  const signOff = {
    catalogId,
    record: recordSchema.parse(JSON.parse(text)),
    by: 'The demo',
    note: 'As it stood before the faults were planted.',
  };
  await db.$transaction((tx) => saveSignOff(tx, signOff));
}
