import { NONE } from '@/engine/base/collections';

export type Adjacency<Key extends { id: number }, Link> = (key: Key) => readonly Link[];

/**
 * Indexes links by an integer id, in one flat array: an array per column would cost
 * more memory than the columns do. A link whose `idOf` is -1 is left out.
 */
export function indexLinks<Link>(
  links: readonly Link[],
  size: number,
  idOf: (link: Link, at: number) => number,
): Adjacency<{ id: number }, Link> {
  const starts = new Int32Array(size + 1);
  const ids = links.map(idOf);
  for (const id of ids) if (id >= 0) starts[id + 1] = (starts[id + 1] ?? 0) + 1;
  for (let id = 1; id <= size; id++) starts[id] = (starts[id] ?? 0) + (starts[id - 1] ?? 0);

  const ordered = links.slice(0, starts[size]);
  const cursors = starts.slice();
  links.forEach((link, at) => {
    const id = ids[at] ?? -1;
    if (id < 0) return;
    const cursor = cursors[id] ?? 0;
    ordered[cursor] = link;
    cursors[id] = cursor + 1;
  });
  return ({ id }) => (starts[id] === starts[id + 1] ? NONE : ordered.slice(starts[id], starts[id + 1]));
}
