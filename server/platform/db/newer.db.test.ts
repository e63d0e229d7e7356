import { expect, test } from 'vitest';
import { version } from '@/package.json';
import { createDatabase } from '@/scripts/create-database';
import { createScratch } from '@/test/scratch';
import { openDatabase } from './database';
import { migrate } from './migrate';

test('a database of a later release is refused by its own record, and one of a later patch is not', async () => {
  const scratch = createScratch();
  const database = await createDatabase();
  const { db, pool, close } = await openDatabase(scratch.folder, database.url);
  const stamp = (value) => db.setting.update({ where: { key: 'release' }, data: { value } });
  try {
    await stamp('99.0.0');
    await expect(migrate(pool)).rejects.toThrow('written by a newer Lineament (99.0.0)');
    expect(await db.setting.findMany()).toEqual([{ key: 'release', value: '99.0.0' }]);
    await stamp(version.replace(/\d+$/, '99'));
    await migrate(pool);
    await pool.query(
      "INSERT INTO _prisma_migrations (id, checksum, migration_name) VALUES ('', '', '2999_later')",
    );
    await expect(migrate(pool)).rejects.toThrow('written by a newer Lineament');
  } finally {
    await close();
    await database.drop();
    scratch.remove();
  }
});
