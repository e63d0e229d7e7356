import { unique } from '@/engine/base/collections';
import { listOf } from '@/engine/base/prose';
import { isSameName } from '@/engine/sql/splice';
import { sourcesOf, type Term } from '@/engine/sql/term';
import {
  type Attempt,
  holdsUnresolved,
  type Model,
  type ModelEditor,
  type Schemas,
  writtenByJinja,
} from './model-editor';
import { ModelFile } from './model-file';
import type { Obstacle } from './plan';
import { removeItems } from './select-edits';
import { spansNaming } from './sql/reading';

/** The columns that go, and those that stay, by their tables' ids. */
export interface Losses {
  gone: Schemas;
  kept: Schemas;
}

export interface PassThrough {
  /** Null where a star passes the columns, or the model never takes them. */
  text: string | null;
  /** Its own columns that go with them. */
  lost: string[];
}

/** Takes dropped columns out of a model that only passes them through. */
export async function editPasser(
  editor: ModelEditor,
  model: Model,
  { gone, kept }: Losses,
): Promise<PassThrough | Obstacle> {
  const { reading, lists, file } = model;
  const isGone = (term: Term): boolean =>
    term.kind === 'column' && Boolean(gone.get(term.table.name)?.some((name) => isSameName(name, term.name)));
  const goneIn = (term: Term): string[] => [...sourcesOf(term).keys()].filter(isGone).map(({ name }) => name);

  const condition = reading.conditions.find(({ term }) => goneIn(term).length > 0);
  if (condition)
    return { kind: 'in-use', reason: `Its ${condition.clause} uses ${listOf(goneIn(condition.term))}.` };
  const computed = reading.outputs.filter(({ term }) => !isGone(term) && goneIn(term).length > 0);
  if (computed.length > 0) {
    const [names, sources] = [
      computed.map(({ name }) => name ?? 'a column'),
      computed.flatMap(({ term }) => goneIn(term)),
    ];
    return { kind: 'in-use', reason: `It makes ${listOf(names)} from ${listOf(unique(sources))}.` };
  }

  const lost = reading.outputs.flatMap(({ name, term }) => (isGone(term) && name ? name : []));
  const reread = lost.find((name) => spansNaming(reading, model.node.id, name).length > 0);
  if (reread) return { kind: 'in-use', reason: `It reads ${reread} back from its own table.` };
  const names = unique([...[...reading.tables].flatMap(({ name }) => gone.get(name) ?? []), ...lost]);
  const doubt = names.map((name) => doubtAbout(model, name)).find(Boolean);
  if (doubt) return doubt;

  const expectation = { outputs: reading.outputs.filter(({ term }) => !isGone(term)), schemas: kept };
  if (expectation.outputs.length === 0 && !reading.isOpen)
    return { kind: 'in-use', reason: `It has no column but ${listOf(lost)}.` };
  if (await editor.survives(model, expectation)) return { text: null, lost };

  const spans = reading.uses.flatMap(({ column, span }) => (span && isGone(column.term) ? [span] : []));
  if (file instanceof ModelFile && !spans.every((span) => file.spellsOut(span)))
    return writtenByJinja(listOf(names));
  const starts = new Set(spans.map(([start]) => start));
  const doomed = lists
    .flatMap(({ items }) => items)
    .filter(({ isColumn, expression }) => isColumn && expression.some(({ span }) => starts.has(span[0])));
  const attempt: Attempt | null = await editor.firstProven(
    model,
    [removeItems(model, new Set(doomed))],
    expectation,
  );
  if (!attempt)
    return {
      kind: 'unproven',
      reason: `It could not be shown that it only passes ${listOf(names)} through.`,
    };
  return 'text' in attempt ? { ...attempt, lost } : attempt;
}

/** Where a model may name a column, beyond what the resolver has followed. */
export function doubtAbout(model: Model, name: string, { skipsConfig = false } = {}): Obstacle | null {
  const { file } = model;
  if (holdsUnresolved(model, name))
    return { kind: 'unproven', reason: `It names ${name} in SQL that could not be followed.` };
  if (!(file instanceof ModelFile)) return null;
  const [code, branch] = [file.lineOfCodeNaming(name, { skipsConfig }), file.lineOfBranchNaming(name)];
  if (code) return { kind: 'jinja', reason: `Its Jinja names ${name}.`, line: code };
  return branch
    ? { kind: 'jinja', reason: `A branch that was not compiled names ${name}.`, line: branch }
    : null;
}
