import { LineamentError } from '@/engine/base/errors';
import { builtInLadder } from './ladders/built-in';
import { type Hierarchy, hierarchyLadder } from './ladders/hierarchy';
import type { Ladder } from './ladders/ladder';
import { describeStep } from './ladders/steps';
import type { OnProgress } from './progress';
import { assess, type Target } from './search/assess';
import { findTradeOffs, rungsAt, type SearchResult } from './search/trade-offs';
import { readSelected, type SelectedColumns, type Selection } from './selection';
import type { Table, TableColumn } from './table/table';

/** Hierarchies and pins are keyed by a column's position. */
export interface MitigationRequest extends Target {
  selection: Selection;
  hierarchies: ReadonlyMap<number, Hierarchy>;
  pins: ReadonlyMap<number, number>;
  searchLimit: number;
}

/** Counts and column names, and never a value. Levels are in the order of `columns`. */
export interface Mitigation extends SearchResult {
  rows: number;
  /** The column by which people were counted. */
  person?: string;
  minKBefore: number;
  /** With what each level does, in words. */
  columns: { position: number; name: string; steps: string[] }[];
  notes: string[];
}

export interface ColumnsWithLadders {
  selected: SelectedColumns;
  ladders: Ladder[];
  notes: string[];
}

export async function mitigate(
  table: Table,
  request: MitigationRequest,
  onProgress: OnProgress,
): Promise<Mitigation> {
  const { selected, ladders, notes } = await readLadders(table, request, onProgress);
  const columns = selected.quasiIdentifiers.map(({ profile: { position, name } }, at) => ({
    position,
    name,
    steps: ladders[at]?.map(({ step }) => describeStep(step)) ?? [],
  }));
  const pins = columns.map(({ position, name, steps }) => {
    const pin = request.pins.get(position);
    if (pin === undefined || pin < steps.length) return pin;
    const levels = steps.map((step, level) => `${level} (${step})`).join(', ');
    throw new LineamentError('bad-input', `"${name}" has no level ${pin}. Its levels are ${levels}.`);
  });
  return {
    rows: table.rows,
    ...(selected.person && { person: selected.person.profile.name }),
    minKBefore: assess(selected, rungsAt(ladders, []), { k: 1, l: 1, maxSuppression: 0 }).minK,
    columns,
    ...(await findTradeOffs(selected, { ...request, ladders, pins }, onProgress)),
    notes: [...selected.quasiIdentifiers.flatMap((column) => column.notes), ...notes],
  };
}

export async function readLadders(
  table: Table,
  { selection, hierarchies }: Pick<MitigationRequest, 'selection' | 'hierarchies'>,
  onProgress: OnProgress,
): Promise<ColumnsWithLadders> {
  const selected = await readSelected(table, selection, onProgress);
  const built = await Promise.all(
    selected.quasiIdentifiers.map((column) =>
      ladderOf(table, column, hierarchies.get(column.profile.position)),
    ),
  );
  return { selected, ladders: built.map(({ ladder }) => ladder), notes: built.flatMap(({ notes }) => notes) };
}

async function ladderOf(
  table: Table,
  column: TableColumn,
  hierarchy: Hierarchy | undefined,
): Promise<{ ladder: Ladder; notes: string[] }> {
  const vocabulary = { values: await column.values(), counts: column.counts };
  if (!hierarchy) {
    const { ladder, remarks } = builtInLadder(vocabulary, column.profile);
    return { ladder, notes: await table.word(column, remarks) };
  }
  const fitted = hierarchyLadder(vocabulary, column.profile, hierarchy);
  if ('ladder' in fitted) return { ...fitted, notes: [] };
  throw new LineamentError('bad-input', (await table.word(column, [fitted.fault])).join());
}
