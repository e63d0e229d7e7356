import { groupBy } from '@/engine/base/collections';
import type { NodeGraph } from '../node-graph';
import type { Site } from '../site';
import { findCompileQueries } from './compile-queries';
import { findHooks } from './hooks';
import { findIncrementalBranches } from './incremental-branch';
import { findJinja } from './jinja';
import { findSemanticSites } from './semantic-layer';
import { findSettings } from './settings';
import { findTableRules } from './table-rules';
import { findTests } from './tests';
import { findUnitTests } from './unit-tests';

const FINDERS = [
  findTableRules,
  findSettings,
  findIncrementalBranches,
  findCompileQueries,
  findHooks,
  findTests,
  findUnitTests,
  findSemanticSites,
  findJinja,
];

/** Every site of a project, by the URN of its first table. */
export function findSites(graph: NodeGraph): Map<string | undefined, Site[]> {
  return groupBy(
    FINDERS.flatMap((find) => find(graph)),
    ({ tables }) => tables[0],
  );
}
