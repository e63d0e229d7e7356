import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ML_DETECTORS } from '@/engine/detectors';
import { openSources } from '@/server/sources/open-sources';
import { readSources } from '@/server/sources/read-sources';
import { lineamentJson } from '@/test/cli';
import { aspects, short } from '@/test/records';
import { startStandIn, TOKEN } from '@/test/stand-in';
import { buildDemoFiles, DEMO_FOLDER } from './artifacts';
import { VARIANTS } from './metadata';

const folderOf = (variant) => join(DEMO_FOLDER, 'catalogs', variant);
const run = (command, variant) => lineamentJson([command, '--from', folderOf(variant)]);
const nameOf = (place) => short(place).replace('dbt:harbourlight.', '');

const isMl = ({ detector }) => ML_DETECTORS.some(({ name }) => name === detector);

const scanAgainstHealthy = (variant) =>
  lineamentJson(['scan', '--from', folderOf(variant), '--baseline', folderOf('healthy')]);

test('the healthy variant has no findings', async () => {
  const { findings, rules } = await scanAgainstHealthy('healthy');
  expect([findings, rules.map(({ state }) => state)]).toEqual([[], ['holds', 'holds', 'holds']]);
});

test('the faulty variant has one finding for each planted fault', async () => {
  const { findings, rules } = await scanAgainstHealthy('faulty');
  expect(rules.map(({ state }) => state)).toEqual(['broken', 'holds', 'cannot-tell']);
  const copy = 'duckdb:harbourlight.board.margin_report_v2';
  const columnsOf = (table, names) => names.split(' ').map((name) => `${table}/${name}`);
  const sides = [
    ['demographics.survey_responses', 'gender occupation'],
    ['support.tickets', 'zip_code'],
    ['staging.stg_demographics', 'gender occupation'],
    ['staging.stg_tickets', 'zip_code'],
    ['research.birthday_study', 'birth_date'],
  ];
  const features = ['ml.churn_features_offline', 'ml.churn_features_online'];
  expect(
    findings
      .filter((finding) => !isMl(finding))
      .map(({ severity, detector, asset, affected }) => [
        severity,
        detector,
        nameOf(asset),
        ...affected.map(nameOf),
      ]),
  ).toEqual([
    ['critical', 'lineage-break', 'postgres:planning.public.lending_targets', 'lending-targets'],
    ['high', 'forbidden-flow', 'marketing.wealth_prospects', 'marketing.wealth_prospects'],
    ['high', 'pii-regression', 'membership.members', 'marketing.campaign_recipients/recipient'],
    ['high', 'silent-duplicate', copy, copy, 'finance.margin_report'],
    [
      'high',
      'privacy-convergence',
      'research.complaint_history',
      ...columnsOf('research.complaint_history', 'zip_code occupation birth_year'),
      'unhappy-callers',
      'help-desk',
    ],
    ['high', 'freshness-violation', 'banking.transactions', 'banking.transactions', ...features],
    ['high', 'exposed-samples', 'membership.members', ...columnsOf('membership.members', 'full_name email')],
    [
      'high',
      'schema-drift',
      'banking.transactions',
      'staging.stg_transactions/amount',
      ...features.map((table) => `${table}/spend_30d`),
      ...['spend_30d', 'spend_30d', 'churn', 'churn-endpoint'],
    ],
    [
      'high',
      'privacy-convergence',
      'research.research_export',
      ...columnsOf('research.research_export', 'zip_code birth_date gender'),
    ],
    [
      'medium',
      'retention-conflict',
      'research.complaint_history',
      ...columnsOf('research.complaint_history', 'zip_code occupation'),
    ],
    [
      'medium',
      'join-risk',
      'demographics.survey_responses',
      ...sides.map(([table]) => `${table}/member_id`),
      ...sides.flatMap(([table, columns]) => columnsOf(table, columns)),
    ],
    [
      'medium',
      'unrecorded-processing',
      'research.complaint_history',
      ...columnsOf('research.complaint_history', 'member_id zip_code birth_year occupation'),
    ],
    ['medium', 'ownership-gap', 'choose_offers', 'choose_offers'],
    [
      'medium',
      'privacy-convergence',
      'research.research_export_generalised',
      ...columnsOf('research.research_export_generalised', 'gender zip_prefix birth_year_band'),
    ],
    ['low', 'pii-regression', 'lending.loans', 'staging.stg_loans/loan_id', 'finance.margin_report/loan_id'],
  ]);
});

test('the four faults of the churn model give four findings, the same from files and from a live DataHub', async () => {
  const { store } = await readSources(await openSources([folderOf('faulty')], undefined));
  const records = [...store.entities].flatMap(([urn, byName]) => aspects(urn, byName));
  const standIn = await startStandIn(records);
  onTestFinished(standIn.stop);
  const scans = await Promise.all([
    scanAgainstHealthy('faulty'),
    lineamentJson(['scan', '--from', standIn.url, '--baseline', folderOf('healthy')], {
      DATAHUB_GMS_TOKEN: TOKEN,
    }),
  ]);
  const [files, live] = scans.map(({ findings }) => findings.filter(isMl));
  expect(files.map(({ severity, title }) => `${severity}: ${title}`)).toEqual([
    'critical: churn learns from its own label, has_churned',
    'high: spend_30d and transactions_30d differ between training and serving',
    'high: loans.principal changed its currency from USD to EUR',
    'high: PII reaches churn, which has no such label',
  ]);
  expect(live).toEqual(files);
});

test('its lineage comes from its SQL, and its Python step is a blind spot', async () => {
  const { edges, unparsed, dangling } = await run('lineage', 'faulty');
  const fromHaircut = edges.filter(({ from }) => nameOf(from) === 'staging.stg_collateral/haircut_pct');
  expect(fromHaircut.map(({ to, origin }) => `${to.column} ${origin}`)).toEqual([
    'lendable_value sql',
    'margin_amount sql',
    'margin_ratio sql',
  ]);
  expect([unparsed.map(({ asset }) => nameOf(asset)), dangling]).toEqual([['choose_offers'], []]);
});

test.each(VARIANTS)(
  'the committed files of the %s variant are what dbt builds; if not, run `npm run demo`',
  { timeout: 600_000 },
  async (variant) => {
    for (const [name, text] of Object.entries(await buildDemoFiles(variant))) {
      expect(readFileSync(join(DEMO_FOLDER, name), 'utf8')).toBe(text);
    }
  },
);
