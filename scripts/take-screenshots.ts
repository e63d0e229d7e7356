// Performs docs/walkthrough.md on a small dbt project, and saves its pictures. Needs a build, and dbt-duckdb on PATH.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { chromium } from '@playwright/test';
import { findChromium } from './find-chromium';
import { withConsole } from './with-console';

const FILES = {
  'dbt_project.yml': 'name: shop\nprofile: shop\nflags: { send_anonymous_usage_stats: false }',
  'profiles.yml': 'shop: { target: dev, outputs: { dev: { type: duckdb, path: shop.duckdb } } }',
  'seeds/raw_customers.csv': 'id,email,plan\n1,one@example.com,monthly\n',
  'models/stg_customers.sql': "select id, lower(email) as email, plan from {{ ref('raw_customers') }}",
  'models/newsletter.sql': "select email as recipient, plan from {{ ref('stg_customers') }}",
  'models/plans.sql': "select plan, count(*) as customers from {{ ref('stg_customers') }} group by 1",
};

const scratch = mkdtempSync(join(tmpdir(), 'lineament-'));
const project = join(scratch, 'shop');
const run = (command: string, ...words: string[]) => execFileSync(command, words, { cwd: project });
for (const [name, text] of Object.entries(FILES)) {
  mkdirSync(dirname(join(project, name)), { recursive: true });
  writeFileSync(join(project, name), text);
}
run('dbt', 'build');
run('dbt', 'docs', 'generate');
const artifacts = ['manifest.json', 'catalog.json'].map((name) => join(project, 'target', name));

const browser = await chromium.launch({ executablePath: findChromium() });
const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, reducedMotion: 'reduce' });
page.setDefaultTimeout(60_000);
const press = (name: string | RegExp) => page.getByRole('button', { name }).first().click();
const follow = (name: string | RegExp) => page.getByRole('link', { name }).first().click();
async function shoot(name: string, awaited: string | RegExp, height = 620): Promise<void> {
  await page.getByText(awaited).first().waitFor();
  await page.mouse.move(0, 0);
  await page.waitForTimeout(1500);
  await page.screenshot({ path: `docs/images/${name}.png`, clip: { x: 0, y: 0, width: 1280, height } });
}

try {
  await withConsole(resolve('dist/cli.js'), join(scratch, 'home'), async (url) => {
    await page.goto(url);
    await shoot('demo', 'Open the inbox', 800);
    await follow('Add your own catalog');
    await page.getByLabel('Export files').setInputFiles(artifacts);
    await page.getByLabel('Name', { exact: true }).fill('Shop');
    await shoot('import', 'Import and scan', 480);
    await press('Import and scan');
    await follow('Open the inbox');
    await shoot('inbox', /Unlabelled personal data/, 330);
    await page.locator('[data-finding]').first().click();
    await shoot('proof', 'Column lineage', 800);
    await press(/Show before and after/);
    await shoot('proposal', 'Before:', 800);
    await press(/Approve \d+ change/);
    await shoot('verified', 'no longer finds the problem');
    await follow(/^Approvals/);
    await press('Labels for dbt');
    await press('Register a dbt project');
    await page.getByLabel('Project folder').fill(project);
    await press('Save');
    await press('Check with dbt parse');
    await shoot('patch', 'sees every tag', 800);
    const [patch] = await Promise.all([page.waitForEvent('download'), press('Patch')]);
    run('git', 'apply', await patch.path());
    run('dbt', 'docs', 'generate');
    console.log(`${run(resolve('dist/cli.js'), 'scan', '--from', '.', '--fail-on', 'high')}`);
  });
} finally {
  await browser.close();
  rmSync(scratch, { recursive: true });
}
