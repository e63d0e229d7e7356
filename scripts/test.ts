import { findChromium } from './find-chromium';
import { run } from './run';

run('biome ci --error-on-warnings .');
run('tsc');
run('depcruise app components engine server');
run('vitest run --project unit --project database');
if (!findChromium()) run('playwright install chromium');
run('playwright test');
