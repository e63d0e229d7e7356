import { findChromium } from './find-chromium';
import { run } from './run';

run('biome ci --error-on-warnings .');
run('tsc');
run('tsx scripts/check-imports.ts');
run('vitest run --project unit --project database');
if (!findChromium()) run('playwright install chromium');
run('playwright test');
