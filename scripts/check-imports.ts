import { readFileSync } from 'node:fs';
import { filesIn } from './build-if-stale';
import { LAYERS, violationsIn } from './import-rules';

const files = LAYERS.flatMap(filesIn).filter((path) => /(?<!\.test)\.tsx?$/.test(path));
const violations = files.flatMap((path) =>
  violationsIn(path.replaceAll('\\', '/'), readFileSync(path, 'utf8')),
);
console.log(
  violations.length === 0 ? `Imports point one way in ${files.length} files.` : violations.join('\n'),
);
process.exitCode = violations.length === 0 ? 0 : 1;
