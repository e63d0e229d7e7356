import { compareText, uniqueBy } from '@/engine/util/collections';
import { listOf } from '@/engine/util/prose';
import type { FileEdit, Leftover, Obstacle } from './plan';
import type { Project, ProjectNode } from './project';
import { Speller } from './sql/spelling';
import { type ColumnChange, editYaml } from './yaml/edit-yaml';

/** The edits and the leftovers of a plan, as they gather. */
export class Draft {
  /** The project's files, as edited so far. */
  readonly files: Map<string, string>;
  readonly edited = new Set<ProjectNode>();
  /** Nodes that have been judged, whether or not they needed an edit. */
  readonly examined = new Set<ProjectNode>();
  readonly reshaped = new Set<ProjectNode>();
  private readonly purposes = new Map<string, string>();
  private readonly left: Leftover[] = [];

  constructor(private readonly project: Project) {
    this.files = new Map(project.files);
  }

  write(path: string, text: string, purpose: string): void {
    if (text === this.files.get(path)) return;
    this.files.set(path, text);
    if (!this.purposes.has(path)) this.purposes.set(path, purpose);
  }

  writeNode(node: ProjectNode, text: string, purpose: string): void {
    // Edits are placed in the file as it was, so only one snapshot of a file can have them.
    if (this.purposes.has(node.path)) {
      this.leave(node, {
        kind: 'unproven',
        reason: 'It shares its file with another snapshot that is edited.',
      });
      return;
    }
    this.write(node.path, text, purpose);
    this.edited.add(node);
  }

  leave(node: ProjectNode, obstacle: Obstacle, path?: string): void {
    this.examined.add(node);
    this.left.push(this.project.leftover(node, obstacle, path));
  }

  /** Records that one of a node's own columns changes, and carries that into the project's YAML. */
  reshape(columnChange: ColumnChange): void {
    const { node, column } = columnChange;
    this.reshaped.add(node);
    for (const [path, before] of this.files) {
      if (!/\.ya?ml$/.test(path)) continue;
      const { text, stuck } = editYaml(before, columnChange, new Speller(this.project.dialect));
      this.write(path, text, 'Its descriptions, tests and contracts follow the column.');
      if (stuck.length === 0) continue;
      const lines = `${stuck.length === 1 ? 'Line' : 'Lines'} ${listOf(stuck.map(String), 8)}`;
      const reason = `${lines} ${stuck.length === 1 ? 'names' : 'name'} ${column} in a way that cannot be edited safely.`;
      this.leave(node, { kind: 'yaml', reason }, path);
    }
  }

  get edits(): FileEdit[] {
    return [...this.purposes]
      .map(([path, purpose]) => ({
        path,
        purpose,
        before: this.project.files.get(path) ?? null,
        after: this.files.get(path) ?? '',
      }))
      .sort((a, b) => compareText(a.path, b.path));
  }

  get leftovers(): Leftover[] {
    return uniqueBy(this.left, (leftover) => JSON.stringify(leftover));
  }
}
