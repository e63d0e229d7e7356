import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { unique } from '@/engine/base/collections';
import { indexByUrn } from '@/engine/catalog/place-name';
import { lineamentJson } from '../cli';
import { CATALOG_NAMES, CATALOGS, PUBLIC_DATA } from './public-data';

const PROJECTS = join(PUBLIC_DATA, 'data', 'dbt');
const SOURCES = [
  ...CATALOG_NAMES.map((name) => [name, join(CATALOGS, name)]),
  ...readdirSync(PROJECTS).map((name) => [name, join(PROJECTS, name)]),
];

/** Every other source has none. */
const EXPECTED = {
  'stripe-postgres-v12': ['medium: Occupation and location meet in stripe__line_item_enhanced'],
  'tuva-snowflake-v7': [
    'high: Demographics, birth date, health and location meet in ed_classification__int_patient_list',
    'high: Demographics, health and birth date meet in acute_inpatient__summary',
    'high: Health, demographics, birth date and location meet in ed_classification__int_condition_with_claim',
    'medium: medical_claim and data_profiling__eligibility_invalid_values can be joined on PATIENT_ID',
  ],
};

async function privacyFindings(path) {
  const { findings, assets, notChecked } = await lineamentJson(['scan', '--from', path]);
  expect(notChecked.filter(({ reason }) => reason.includes('gives no proof'))).toEqual([]);
  const byUrn = indexByUrn(assets);
  return findings
    .filter(({ detector }) => ['privacy-convergence', 'join-risk'].includes(detector))
    .map((finding) => ({
      ...finding,
      reached: unique(finding.affected.map(({ asset }) => byUrn.get(asset).name)),
    }));
}

test.each(SOURCES)('%s has only the privacy findings that hold', async (name, path) => {
  const findings = await privacyFindings(path);
  expect(findings.map(({ severity, title }) => `${severity}: ${title}`).sort()).toEqual(EXPECTED[name] ?? []);
});

test("Tuva's inpatient summary looks anonymous although it names providers, and its encounters drop the traits", async () => {
  const findings = await privacyFindings(join(PROJECTS, 'tuva-snowflake-v7'));
  expect(findings.find(({ title }) => title.endsWith('acute_inpatient__summary'))).toMatchObject({
    summary: expect.stringContaining('It looks anonymous'),
    reached: ['acute_inpatient__summary'],
    measurable: { columns: ['ADMIT_AGE', 'GENDER', 'RACE'], person: 'PATIENT_ID' },
  });
});
