import { unique } from '@/engine/base/collections';
import { type GraphNode, urnOfNode } from '../node-graph';
import type { Fixture } from '../project-manifest';
import { headerOf } from '../seed';
import type { Site } from '../site';
import { pathOf, type SiteFinder } from './build-site';
import { stringsIn, wordsIn } from './words';

/** dbt refuses a fixture with a column that its table lacks, and a test that leaves out one of its model's tables. */
export const findUnitTests: SiteFinder = (graph) =>
  Object.entries(graph.manifest.unit_tests ?? {}).flatMap(([id, test]) => {
    const [model] = graph.parentsOf(test);
    if (!model) return [];
    const siteOf = (table: GraphNode, key: string): Site => ({
      ...{ id: `${id} ${key} ${table.id}`, kind: 'unit-test', node: id, title: `the unit test ${test.name}` },
      takesText: true,
      ...{ file: pathOf(test), yamlPath: ['unit_tests', test.name, key], tables: [urnOfNode(table)] },
    });
    const given = (test.given ?? []).map((fixture) => ({
      ...fixture,
      table: fixture.input?.trim() === 'this' ? model : graph.findCalled(fixture.input ?? ''),
    }));
    const inputs = given.flatMap(({ table, ...fixture }): Site | [] => {
      if (!table) return [];
      if (fixture.format !== 'sql') return { ...siteOf(table, 'given'), ...columnsOf(fixture) };
      const site = { ...siteOf(table, 'given'), tables: [urnOfNode(model)] };
      return { ...site, replaces: urnOfNode(table), queries: stringsIn(fixture.rows) };
    });
    const isGiven = (parent: GraphNode): boolean => given.some(({ table }) => !table || table === parent);
    const lacks = graph.parentsOf(model).flatMap((parent) => (isGiven(parent) ? [] : parent.name));
    return [...inputs, { ...siteOf(model, 'expect'), ...columnsOf(test.expect ?? {}), lacks }];
  });

function columnsOf({ rows, format }: Fixture): Pick<Site, 'columns' | 'words'> {
  if (typeof rows !== 'string') return { columns: unique((rows ?? []).flatMap(Object.keys)) };
  return format === 'sql' ? { words: wordsIn(rows).join(' ') } : { columns: headerOf(rows.trim()) };
}
