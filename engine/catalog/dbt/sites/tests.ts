import { unique } from '@/engine/base/collections';
import { type GraphNode, type NodeLookups, urnOfNode } from '../node-graph';
import type { Site } from '../site';
import { inCode, inYaml, pathOf, readingOf, type SiteFinder } from './build-site';
import { render } from './render';
import { columnWordsOf, stringsIn } from './words';

const BUILT_IN = /^(not_null|unique|accepted_values|relationships)$/;

/** Generic and singular data tests, and analyses, which are queries in a file too. */
export const findTests: SiteFinder = (graph) =>
  [...graph.nodes.values()]
    .filter(({ resource_type: type }) => type === 'test' || type === 'analysis')
    .flatMap((test) =>
      test.test_metadata
        ? graph.reuse(genericTest, test, graph.nodes.get(test.attached_node ?? ''))
        : graph.reuse(queryInFile, test),
    );

function queryInFile(test: GraphNode, graph: NodeLookups): Site {
  const code = test.raw_code ?? '';
  const kind = test.resource_type === 'test' ? 'test' : 'analysis';
  return {
    ...{ id: test.id, kind, node: test.id, title: `the ${kind} ${test.name}`, ...inCode(test) },
    tables: graph.ancestorsOf(test).map(urnOfNode),
    queries: withFailCalc(test, test.compiled_code ?? render(code, { graph, node: test })),
    words: columnWordsOf(code),
  };
}

function genericTest(test: GraphNode, graph: NodeLookups, attached: GraphNode | undefined): Site[] {
  const { name, namespace, kwargs } = test.test_metadata ?? {};
  const { model, column_name: column, ...options } = kwargs ?? {};
  const parents = graph.parentsOf(test);
  // Older manifests and tests of sources name no attached node. dbt lists it last.
  const table = attached ?? parents.at(-1);
  if (!table) return [];
  const keys = typeof column === 'string' ? ['columns', column] : [];
  const site: Site = {
    ...{ id: test.id, kind: 'test', node: test.id, title: `the test ${test.name}` },
    ...{ ...inYaml(table, ...keys), file: pathOf(test) },
    tables: unique([table, ...graph.ancestorsOf(test)].map(urnOfNode)),
    takesAnyType: name === 'not_null' || name === 'unique',
    takesText: name === 'accepted_values' && options.quote !== false && !test.config?.where,
  };
  const named = readingOf(table, stringsIn([column, test.config?.where]));

  // The built-in tests are most of a project's, and their arguments say all that their SQL would.
  const isOverridden = graph.macrosOf(test, '').some(([, macro]) => macro.name.endsWith(`test_${name}`));
  if (BUILT_IN.test(name ?? '') && !namespace && !isOverridden && !/\{[{%]/.test(JSON.stringify(named))) {
    const target = parents.find((parent) => parent !== table) ?? table;
    const field = { ...site, id: `${test.id} field`, ...readingOf(target, stringsIn(options.field)) };
    return [{ ...site, ...named }, ...(name === 'relationships' ? [field] : [])];
  }
  const words = stringsIn([column, options, test.config?.where]).join(' ').replaceAll('\n', ' ');
  return [{ ...site, words, ...(test.compiled_code && { queries: withFailCalc(test, test.compiled_code) }) }];
}

/** dbt counts a test's failures with this expression over its rows. */
function withFailCalc({ config }: GraphNode, sql: string): string[] {
  const [calculation = 'count(*)'] = stringsIn(config?.fail_calc);
  return calculation === 'count(*)' ? [sql] : [sql, `select ${calculation} from (\n${sql}\n) as failures`];
}
