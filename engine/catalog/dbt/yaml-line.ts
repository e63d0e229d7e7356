import { isMap, isNode, isScalar, isSeq, type Node, parseDocument } from 'yaml';
import { memoizeSome } from '@/engine/base/collections';
import { lineAt, lineOfName } from './sites/words';

/** The line of a name within what the path leads to, or else of the nearest entry on the way there. */
export function lineInYaml(text: string, path: readonly string[], name: string): number {
  const [start, end] = spanInYaml(text, path);
  return lineAt(text, start) + (lineOfName(text.slice(start, end).replace(/(^|\s)#.*/g, '$1'), name) ?? 0);
}

/** One file may hold the tests of hundreds of models, and each is looked for in turn. */
const rootOf = memoizeSome((text) => parseDocument(text).contents, 16);

export function spanInYaml(text: string, path: readonly string[]): [start: number, end: number] {
  const root = rootOf(text);
  const found = path.reduce((node, key) => (node && findBeneath(node, key)) ?? node, root as Node | null);
  const [start = 0, end = 0] = found?.range ?? [];
  return [start, end];
}

/** The nearest key or item of that name. A setting may lie under `config` or a folder, and start with a plus. */
function findBeneath(start: Node, wanted: string): Node | undefined {
  const plain = (key: unknown): string => String(key).replace(/^\+/, '').replaceAll('-', '_');
  const nodes: unknown[] = [start];
  for (const node of nodes) {
    if (isSeq(node)) {
      const named = node.items.find((item) => isMap(item) && item.get('name') === wanted);
      if (isNode(named)) return named;
      nodes.push(...node.items);
    } else if (isMap(node)) {
      const value = node.items.find(({ key }) => isScalar(key) && plain(key.value) === plain(wanted))?.value;
      if (isNode(value)) return value;
      nodes.push(...node.items.map((pair) => pair.value));
    }
  }
  return undefined;
}
