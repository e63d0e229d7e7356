import { relative } from 'node:path';
import { BaseSequencer } from 'vitest/node';
import { QUICK_FOLDERS } from '../scripts/quick-tests.ts';

const isQuick = ({ moduleId }) => QUICK_FOLDERS.some((folder) => relative('.', moduleId).startsWith(folder));

/** Vitest starts with the largest files, so a short one that runs dbt for a minute would end the run alone. */
export class QuickLast extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).toSorted((a, b) => isQuick(a) - isQuick(b));
  }
}
