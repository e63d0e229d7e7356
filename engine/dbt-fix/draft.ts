import { diffLines } from 'diff';
import { compareText, memoize, memoizeSome, uniqueBy } from '@/engine/base/collections';
import { lineNumberAt, wordPattern } from '@/engine/sql/splice';
import type { FileEdit, Leftover, Obstacle } from './plan';
import type { Project, ProjectNode } from './project';
import { Speller } from './sql/spelling';
import { type ColumnChange, editYaml, type YamlResult } from './yaml/edit-yaml';
import { parseProperties } from './yaml/nodes';

/** A change to one of a node's own columns, and what that did to each YAML file, by its path. */
export interface Reshaping extends ColumnChange {
  yaml: Map<string, YamlResult & { before: string }>;
}

const isYaml = (path: string): boolean => /\.ya?ml$/.test(path);

/** The edits and the leftovers of a plan, as they gather. */
export class Draft {
  /** The project's files, as edited so far. */
  readonly files: Map<string, string>;
  readonly edited = new Set<ProjectNode>();
  /** Nodes that have been judged, whether or not they needed an edit. */
  readonly examined = new Set<ProjectNode>();
  readonly reshaped = new Set<ProjectNode>();
  readonly reshapings: Reshaping[] = [];
  private readonly purposes = new Map<string, string>();
  private readonly yamlPaths: Set<string>;
  /** Every model that changes looks through every YAML file, which is parsed again only once it is edited. */
  private readonly parserOf = memoize((_path: string) => memoizeSome(parseProperties, 1));
  private readonly left: Leftover[] = [];

  /** `column` is the one that changes. */
  constructor(
    private readonly project: Project,
    private readonly column: string,
  ) {
    this.files = new Map(project.files);
    this.yamlPaths = new Set([...this.files.keys()].filter(isYaml));
  }

  write(path: string, text: string, purpose: string): void {
    if (text === this.files.get(path)) return;
    this.files.set(path, text);
    if (isYaml(path)) this.yamlPaths.add(path);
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

  leave(node: ProjectNode, obstacle: Obstacle, path = node.path): void {
    this.examined.add(node);
    const text = this.project.files.get(path);
    const line = text && lineNumberAt(text, Math.max(0, text.search(wordPattern(this.column))));
    const leftover = this.project.leftover(node, { ...(line && { line }), ...obstacle }, path);
    // What is known of a line takes the place of a doubt about it.
    const isDoubt = (left: Leftover): boolean =>
      left.kind === 'unconfirmed' &&
      left.name === leftover.name &&
      left.path === path &&
      left.line === leftover.line;
    const at = leftover.kind === 'unconfirmed' ? -1 : this.left.findIndex(isDoubt);
    this.left[at === -1 ? this.left.length : at] = leftover;
  }

  /** Whether its own file is known to need a person. */
  isLeft({ name, path }: ProjectNode): boolean {
    return this.left.some((left) => left.name === name && left.path === path && left.kind !== 'unconfirmed');
  }

  /** The line of the project's file that a line of its edited text was. */
  formerLine(path: string, text: string, line: number): number {
    let [former, now] = [1, 1];
    for (const { added, removed, count } of diffLines(this.project.files.get(path) ?? '', text)) {
      if (!removed && now + count > line) return added ? Math.max(1, former - 1) : former + line - now;
      if (!added) former += count;
      if (!removed) now += count;
    }
    return line;
  }

  /** Records that one of a node's own columns changes, and carries that into the project's YAML. */
  reshape(columnChange: ColumnChange): void {
    const { node, column } = columnChange;
    this.reshaped.add(node);
    const reshaping: Reshaping = { ...columnChange, yaml: new Map() };
    this.reshapings.push(reshaping);
    for (const path of this.yamlPaths) {
      const before = this.files.get(path) ?? '';
      const result = editYaml(before, columnChange, new Speller(this.project.dialect), this.parserOf(path));
      reshaping.yaml.set(path, { ...result, before });
      this.write(path, result.text, 'Its descriptions, tests, settings and contracts follow the column.');
      for (const line of result.stuck) {
        const reason = `It names ${column} in a way that cannot be edited safely.`;
        this.leave(node, { kind: 'yaml', reason, line: this.formerLine(path, before, line) }, path);
      }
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
    // Several doubts about one line are one thing to look at.
    return uniqueBy(this.left, ({ reason, ...place }) =>
      JSON.stringify([place, place.kind === 'unconfirmed' || reason]),
    );
  }
}
