import { unique } from '@/engine/base/collections';
import { type GraphNode, type NodeLookups, RELATION_TYPES, urnOfNode } from '../node-graph';
import type { Macro } from '../project-manifest';
import type { Site } from '../site';
import { inCode, nameOf, openingOf, pathOf, type SiteFinder } from './build-site';
import { hooksOf } from './hooks';
import { incrementalLeavesOf } from './incremental-branch';
import { ASKS_WAREHOUSE, bodyOf } from './jinja-syntax';
import { render, tablesCalledIn } from './render';
import {
  columnWordsOf,
  conditionalStartsOf,
  createTextFinder,
  templateOf,
  type WordFilter,
  wordsIn,
} from './words';

/** dbt_utils passes over a column in these lists that its table lacks. */
const LEFT_OUT = /(?<=\bdbt_utils\.[^{}]*\b(?:except|exclude)\s*=\s*)\[[^\]]*\]/g;
const HAS_BRANCH = /\{%[-+]?\s*if\b/;

/** The code of a node and of its macros that its compiled SQL does not show. */
export const findJinja: SiteFinder = (graph) =>
  [...graph.nodes.values()]
    .filter(({ resource_type: type, language }) => language !== 'python' && type !== 'source')
    .flatMap((node) => graph.reuse(sitesOf, node))
    .filter(({ words }) => words);

function sitesOf(node: GraphNode, graph: NodeLookups): Site[] {
  const isOperation = node.resource_type === 'operation';
  const isTable = RELATION_TYPES.includes(node.resource_type);
  const code = node.raw_code ?? '';
  const compiled = isOperation
    ? ''
    : (graph.ownSqlOf(node) ?? (isTable ? '' : render(code, { graph, node })));
  const hooks = ['pre-hook', 'post-hook'].flatMap((key) => hooksOf(node, key)).join('\n');
  const macros = graph.macrosOf(node, code + hooks);
  const bodies = macros.map(([, macro]) => macro.macro_sql ?? '');
  const called = [hooks, ...bodies].flatMap((text) => tablesCalledIn(text, graph));
  const tables = unique([...(isTable ? [node] : []), ...graph.parentsOf(node), ...called].map(urnOfNode));
  const owner = isOperation ? 'a hook' : `${isTable ? '' : `the ${node.resource_type} `}${nameOf(node)}`;
  const isHome = ({ package_name: home }: Macro): boolean =>
    home === node.package_name || home === graph.project.name;

  // What a macro is given may then be used in a way that this compile does not show.
  const hidesUses =
    [code, ...bodies].some((text) => ASKS_WAREHOUSE.test(text)) ||
    macros.some(([, macro]) => isHome(macro) && HAS_BRANCH.test(macro.macro_sql ?? ''));
  const filterFor = createFilters(compiled, hidesUses);
  const hooked = new Set(graph.macrosOf({}, hooks).map(([id]) => id));
  const sites = macros.map(([id, macro]): Site => {
    const body = bodyOf(macro.macro_sql ?? '');
    const uncompiled: WordFilter = hooked.has(id) ? () => () => true : filterFor(body);
    // The strings of a general package are its own settings and messages.
    const filter: WordFilter = (piece) => (piece.isTag && !isHome(macro) ? () => false : uncompiled(piece));
    return {
      ...{ id: `${node.id} ${id}`, kind: 'macro', node: node.id, tables },
      title: `the macro ${macro.name}, which ${owner} calls,`,
      ...{ file: pathOf(macro), line: 1, opening: openingOf(macro.macro_sql ?? ''), sharesFile: true },
      words: columnWordsOf(body, filter),
    };
  });
  // A hook and a generic test are sites already, and a model that is not compiled is in doubt as a whole.
  if (node.test_metadata || isOperation || (isTable && !compiled)) return sites;

  const incremental = new Set(incrementalLeavesOf(node).map(({ span }) => span[0]));
  const uncompiled = filterFor(code);
  const words = columnWordsOf(
    code.replace(LEFT_OUT, (list) => list.replace(/\w/g, ' ')),
    (piece) => (!piece.isTag && incremental.has(piece.span[0]) ? () => false : uncompiled(piece)),
  );
  const title = `the Jinja of ${owner}`;
  return [
    { id: `${node.id} jinja`, kind: 'jinja', node: node.id, title, tables, words, ...inCode(node) },
    ...sites,
  ];
}

/** For some code, the filter that keeps the words which the compiled SQL does not account for. */
function createFilters(compiled: string, hidesUses: boolean): (code: string) => WordFilter {
  const known = new Set(wordsIn(compiled));
  const isCompiled = createTextFinder(compiled);
  return (code) => {
    const conditional = conditionalStartsOf(templateOf(code));
    return ({ span, isTag, text }) =>
      (word) =>
        !known.has(word) || (isTag ? hidesUses || conditional.has(span[0]) : !isCompiled(text));
  };
}
