import { append, unique } from '@/engine/base/collections';
import type { Project, ProjectNode } from './project';

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];

/** A growing set of tables. It finds those that a node may read, so that a long chain is not searched for each model. */
export class TableIndex {
  private readonly positions = new Map<ProjectNode, number>();
  private readonly byClue = new Map<string, ProjectNode[]>();

  constructor(private readonly project: Project) {}

  get all(): ProjectNode[] {
    return [...this.positions.keys()];
  }

  add(table: ProjectNode): void {
    this.positions.set(table, this.positions.size);
    const names = [table.name, table.identifier || table.alias || table.name];
    const clues = [
      ...this.project.twinsOf(table).map(({ id }) => id),
      ...names.map((name) => wordsIn(name).at(-1) ?? ''),
    ];
    for (const clue of unique(clues)) append(this.byClue, clue, table);
  }

  /** Those that it depends on, or whose names end in a word of its code, in the order that they were added. */
  near({ raw_code: code, depends_on: dependencies }: ProjectNode): ProjectNode[] {
    const clues = unique(['', ...(dependencies?.nodes ?? []), ...wordsIn(code ?? '')]);
    const positionOf = (table: ProjectNode): number => this.positions.get(table) ?? 0;
    return unique(clues.flatMap((clue) => this.byClue.get(clue) ?? [])).sort(
      (a, b) => positionOf(a) - positionOf(b),
    );
  }
}
