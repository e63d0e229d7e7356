import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { DEMO_FOLDER } from '@/demo/artifacts';
import { reviewChange } from '@/engine/change/review-change';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { pythonEnvironment } from '@/scripts/python-environment';
import { openSources } from '@/server/sources/open-sources';
import { readSources } from '@/server/sources/read-sources';
import { createScratch } from '../scratch';
import { catalogOfStore } from '../sql';

test('for every source column of the demo, the models that dbt fails on are the direct ones', async () => {
  const { folder: scratch, remove } = createScratch();
  onTestFinished(remove);
  const [warehouse, result] = [join(scratch, 'harbourlight.duckdb'), join(scratch, 'failures.json')];
  const python = join(await pythonEnvironment('dbt', join(DEMO_FOLDER, 'requirements.txt')), 'python');
  const folders = { DBT_PROFILES_DIR: DEMO_FOLDER, DBT_TARGET_PATH: scratch, DBT_LOG_PATH: scratch };
  await promisify(execFile)(python, [join(import.meta.dirname, 'drop-each-column.py'), warehouse, result], {
    cwd: DEMO_FOLDER,
    env: { ...process.env, ...folders, DO_NOT_TRACK: '1', DEMO_WAREHOUSE: warehouse },
  });
  const failures = JSON.parse(await readFile(result, 'utf8'));

  const { store } = await readSources(await openSources([join(DEMO_FOLDER, 'catalogs/faulty/dbt')]));
  const catalog = catalogOfStore(store);
  const named = catalog.assets
    .filter(({ subtype }) => subtype === 'Source')
    .flatMap(({ columns }) => columns)
    .map(({ asset, name }) => {
      const request = { asset: asset.urn, column: name, change: { kind: 'drop' } };
      const direct = reviewChange(catalog, DEFAULT_POLICY, request, 0).affected.filter(
        (place) => place.direct,
      );
      const models = new Set(direct.map((place) => catalog.byUrn.get(place.asset).name));
      return [`${asset.qualifiedName.replace(/^\w+\./, '')}/${name}`, [...models].sort()];
    });
  expect(Object.fromEntries(named)).toEqual(failures);
  // stg_tickets selects a star, and so is never the one that fails.
  expect(failures['support.tickets/satisfaction']).toContain('satisfaction_by_area');
}, 400_000);
