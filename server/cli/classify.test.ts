import { afterAll, expect, test } from 'vitest';
import { lineament, lineamentJson } from '@/test/cli';
import { table, urn } from '@/test/records';
import { createScratch } from '@/test/scratch';

const scratch = createScratch();
afterAll(scratch.remove);

const records = [table('patients', 'hiv_status, ward'), table('klienci', 'imie, nazwisko')];
const args = ['classify', '--from', scratch.write('export.json', records.flat())];

test('it lists the personal columns, and the tables that it could not read', async () => {
  expect(await lineamentJson(args)).toMatchObject({
    columns: [
      {
        ...{
          asset: urn('patients'),
          column: 'hiv_status',
          category: 'user.health_and_medical',
          role: 'sensitive',
        },
        ...{ form: 'plain', isSpecial: true, person: 'patient', evidence: ['Its name and type (string)'] },
      },
    ],
    notChecked: [{ assets: [urn('klienci')] }],
    assets: [{ name: 'patients' }, { name: 'klienci' }],
  });
});

test('a table that was not read is never said to be clean, in text or in CSV', async () => {
  const only = [...args, '--asset', 'klienci'];
  expect((await lineament(only)).stdout).toMatch(
    /^No personal data was found, but not everything could be checked/,
  );
  expect(await lineament([...only, '--format', 'csv'])).toMatchObject({
    stdout: expect.stringContaining('table,platform,column,category'),
    stderr: expect.stringContaining('Not checked'),
  });
});
