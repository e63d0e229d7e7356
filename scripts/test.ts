import { findChromium } from './find-chromium';
import { QUICK_FOLDERS } from './quick-tests';
import { run } from './run';

run('biome ci --error-on-warnings .');
run('tsc');
run('depcruise app components engine server');
if (process.argv.includes('--quick')) {
  run(`vitest run --project unit ${QUICK_FOLDERS.join(' ')}`);
} else {
  run('vitest run --project unit --project database');
  if (!findChromium()) run('playwright install chromium');
  run('playwright test');
}
