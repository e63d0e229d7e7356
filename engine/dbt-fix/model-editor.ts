import { isPresent, memoize } from '@/engine/base/collections';
import { withoutInlinedModels } from '@/engine/catalog/dbt/inlined-models';
import { isEphemeral } from '@/engine/catalog/dbt/node-graph';
import type { Name, Parsed } from '@/engine/sql/syntax';
import type { SqlTable } from '@/engine/sql/term';
import { isName, type Token, tokenize } from '@/engine/sql/tokens';
import { editCompiled, ModelFile, type SqlEdit } from './model-file';
import type { Obstacle } from './plan';
import { type Project, type ProjectNode, topLevelColumnsOf } from './project';
import { nodesIn, type Reading, readQuery } from './sql/reading';
import { type Expectation, keepsMeaning } from './sql/same-meaning';
import { type SelectList, selectListsIn } from './sql/select-lists';
import { Speller } from './sql/spelling';

/** The parser needs a thread with a deep stack, so it is passed in. */
export type ParseSql = (text: string, grammar: string) => Promise<Parsed>;

/** Tables' columns by their nodes' ids, where they are to differ from the catalog's. */
export type Schemas = ReadonlyMap<string, readonly string[]>;

/** A model, read and ready for edits. */
export interface Model {
  node: ProjectNode;
  sql: string;
  tokens: Token[];
  lists: SelectList[];
  reading: Reading;
  speller: Speller;
  file: ModelFile | Obstacle;
}

/** The file's new text, or why it stays as it is. */
export type Attempt = { text: string } | Obstacle;

/** Reads a project's models, and tries edits on them. */
export class ModelEditor {
  /** What each ephemeral model gives, which no catalog lists. */
  private readonly inferred = new Map<string, string[] | null>();

  constructor(
    readonly project: Project,
    private readonly parse: ParseSql,
  ) {}

  async open(node: ProjectNode, schemas: Schemas): Promise<Model | Obstacle> {
    const { dialect } = this.project;
    if (node.language === 'python') return { kind: 'python', reason: 'It is written in Python.' };
    if (!node.compiled_code)
      return { kind: 'stale', reason: 'It is not compiled. Run `dbt compile`, and try again.' };
    const sql = withoutInlinedModels(node.compiled_code, dialect.grammar);
    const reading = await this.read(sql, schemas);
    if (!reading)
      return { kind: 'unproven', reason: 'Its compiled SQL is not one query that the parser can read.' };
    const tokens = tokenize(sql, dialect.grammar);
    const speller = new Speller(
      dialect,
      /\bSELECT\b/.test(node.raw_code ?? '') && !/^\s*select\b/m.test(sql),
    );
    const file = ModelFile.open(this.project, node, sql);
    // What was compiled says nothing of a file that has changed since.
    if ('kind' in file && file.kind === 'stale') return file;
    return { node, sql, tokens, lists: selectListsIn(tokens), reading, speller, file };
  }

  /**
   * Makes the first set of edits that is proven: the edited SQL is parsed again, resolved against the tables as
   * they will be, and found to mean what is expected.
   */
  async firstProven(
    { sql, reading, file }: Model,
    candidates: Iterable<SqlEdit[] | null>,
    expectation: Expectation & { schemas: Schemas },
  ): Promise<Attempt | null> {
    if (!(file instanceof ModelFile)) return file;
    let obstacle: Obstacle | null = null;
    for (const edits of [...candidates].filter(isPresent)) {
      const edited = await this.read(editCompiled(sql, edits), expectation.schemas);
      if (!edited || !keepsMeaning(reading, edited, expectation)) continue;
      const text = file.edit(edits);
      if (text !== null) return { text };
      obstacle = {
        kind: 'jinja',
        reason: 'A macro or other Jinja writes the SQL that would have to change.',
      };
    }
    return obstacle;
  }

  /** Whether the model, as it is, means the same once the tables have changed. */
  async survives({ sql, reading }: Model, expectation: Expectation & { schemas: Schemas }): Promise<boolean> {
    const later = await this.read(sql, expectation.schemas);
    return later !== null && keepsMeaning(reading, later, expectation);
  }

  async columnsOf(node: ProjectNode): Promise<string[] | null> {
    if (!isEphemeral(node)) return node.asset?.hasSchema ? topLevelColumnsOf(node.asset) : null;
    if (!this.inferred.has(node.id)) {
      this.inferred.set(node.id, null);
      const sql = withoutInlinedModels(node.compiled_code ?? '', this.project.dialect.grammar);
      const reading = await this.read(sql, new Map());
      if (reading && !reading.isOpen) this.inferred.set(node.id, namesOf(reading));
    }
    return this.inferred.get(node.id) ?? null;
  }

  private async read(sql: string, schemas: Schemas): Promise<Reading | null> {
    const { project } = this;
    const parsed = await this.parseOnce(sql);
    const [statement, ...others] = 'error' in parsed ? [] : parsed.statements;
    if (!statement || others.length > 0) return null;
    const tables = new Map<ProjectNode | undefined, SqlTable>();
    for (const { name } of nodesIn(statement.query, 'table')) {
      const node = project.findTable(textsOf(name));
      if (node)
        tables.set(node, { name: node.id, columns: schemas.get(node.id) ?? (await this.columnsOf(node)) });
    }
    const findTable = (name: readonly string[]): SqlTable | undefined => tables.get(project.findTable(name));
    try {
      return readQuery(statement.query, { dialect: project.dialect, findTable });
    } catch (error) {
      if (error instanceof RangeError) return null;
      throw error;
    }
  }

  private readonly parseOnce = memoize((sql: string) => this.parse(sql, this.project.dialect.grammar));
}

export function writtenByJinja(name: string): Obstacle {
  return { kind: 'jinja', reason: `A macro or other Jinja writes the name ${name}.` };
}

export const textsOf = (name: readonly Name[]): string[] => name.map(({ text }) => text);

export const namesOf = ({ outputs }: Reading): string[] => outputs.flatMap(({ name }) => name ?? []);

/** Whether the SQL holds the name where the resolver did not follow it, so that it may mean any column. */
export function holdsUnresolved({ reading, tokens }: Model, name: string): boolean {
  const resolved = new Set(reading.uses.map(({ span }) => span?.[0]));
  const isSkipped = (parts: Name[]): boolean =>
    parts.some(({ text }) => text.toLowerCase() === name.toLowerCase()) &&
    parts.every(({ span }) => !span || !resolved.has(span[0]));
  return (
    nodesIn(reading.query, 'reference').some(({ parts }) => isSkipped(parts)) ||
    (nodesIn(reading.query, 'unreadable').length > 0 && tokens.some((token) => isName(token, name)))
  );
}
