import { unique } from '@/engine/util/collections';
import { type GraphNode, urnOfNode } from '../node-graph';
import type { Fixture } from '../project-manifest';
import { headerOf } from '../seed';
import type { Site } from '../site';
import { pathOf, type SiteFinder } from './build-site';
import { wordsIn } from './words';

/** dbt refuses a fixture with a column that its table lacks. */
export const findUnitTests: SiteFinder = (graph) =>
  Object.entries(graph.manifest.unit_tests ?? {}).flatMap(([id, test]) => {
    const [model] = graph.parentsOf(test);
    const siteOf = (table: GraphNode | undefined, fixture: Fixture, key: string): Site | [] =>
      table
        ? {
            ...{
              id: `${id} ${key} ${table.id}`,
              kind: 'unit-test',
              node: id,
              title: `the unit test ${test.name}`,
            },
            ...{ file: pathOf(test), yamlPath: ['unit_tests', test.name, key], tables: [urnOfNode(table)] },
            ...columnsOf(fixture),
          }
        : [];
    // An input in SQL takes the place of its table, and so reads none of its columns.
    const inputs = (test.given ?? []).filter(({ format }) => format !== 'sql');
    return [
      ...inputs.map((given) =>
        siteOf(given.input?.trim() === 'this' ? model : graph.findCalled(given.input ?? ''), given, 'given'),
      ),
      siteOf(model, test.expect ?? {}, 'expect'),
    ].flat();
  });

function columnsOf({ rows, format }: Fixture): Pick<Site, 'columns' | 'words'> {
  if (typeof rows !== 'string') return { columns: unique((rows ?? []).flatMap(Object.keys)) };
  return format === 'sql' ? { words: wordsIn(rows).join(' ') } : { columns: headerOf(rows.trim()) };
}
