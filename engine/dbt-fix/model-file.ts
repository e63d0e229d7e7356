import { groupBy } from '@/engine/base/collections';
import { type CanName, mapToSource, type SourceMap } from '@/engine/catalog/dbt/jinja/source-map';
import { readTemplate, type Template } from '@/engine/catalog/dbt/jinja/template';
import { applySplices, fitLines, lineNumberAt, type Splice, wordPattern } from '@/engine/sql/splice';
import type { Span } from '@/engine/sql/syntax';
import type { Obstacle } from './plan';
import type { Project, ProjectNode } from './project';
import { callPattern } from './yaml/entries';

/** An edit of compiled SQL. It gets the text that is there, which in the file may be a `{{ ref() }}`. */
export interface SqlEdit {
  span: Span;
  rewrite(text: string): string;
}

export function editCompiled(sql: string, edits: readonly SqlEdit[]): string {
  return applySplices(
    sql,
    edits.map(({ span, rewrite }) => ({ span, text: rewrite(sql.slice(...span)) })),
  );
}

/** A model's file, and the way into it from the SQL that it compiled to. */
export class ModelFile {
  private constructor(
    readonly text: string,
    private readonly template: Template,
    private readonly map: SourceMap,
  ) {}

  static open(project: Project, node: ProjectNode, compiled: string): ModelFile | Obstacle {
    if (node.package_name !== project.name)
      return {
        kind: 'package',
        reason: `It belongs to the package ${node.package_name}, and must be changed there.`,
      };
    if (/\.ya?ml$/.test(node.path))
      return { kind: 'yaml', reason: 'It is declared in YAML, and has no SQL to edit.' };
    const text = project.files.get(node.path);
    if (text === undefined)
      return { kind: 'stale', reason: 'Its file is missing, lies behind a symbolic link, or is not UTF-8.' };
    const span = locate(node, text);
    const template = span && readTemplate(text, span);
    // Branches often differ in nothing but the table that they read.
    const canName: CanName = (code, table) => {
      const named = /^(ref|source)\s*\(\s*(['"]\w+['"],?\s*)+\)$/.test(code) && project.findTable(table);
      return !named || project.twinsOf(named).some((twin) => callPattern(twin).test(code));
    };
    const map = template && mapToSource(text, template, compiled, canName);
    if (map) return new ModelFile(text, template, map);
    return template
      ? { kind: 'jinja', reason: 'Its compiled SQL cannot be traced back to its Jinja.' }
      : {
          kind: 'stale',
          reason: 'Its file has changed since it was compiled. Run `dbt compile`, and try again.',
        };
  }

  /** Whether the compiled text stands in the file as it is, with no Jinja joined on to it. */
  spellsOut(compiled: Span): boolean {
    return this.originOf(compiled) !== null;
  }

  /** Null where Jinja writes any of the edited text, or a loop writes it more often than it is to change. */
  edit(edits: readonly SqlEdit[]): string | null {
    const splices: Splice[] = [];
    for (const same of groupBy(edits, ({ span }) => String(this.originOf(span)?.span)).values()) {
      const origin = same[0] && this.originOf(same[0].span);
      if (!origin || origin.times !== same.length) return null;
      const { span } = origin;
      const [text, ...others] = new Set(same.map(({ rewrite }) => rewrite(this.text.slice(...span))));
      if (text === undefined || others.length > 0) return null;
      splices.push({
        span,
        text: /\n/.test(this.text.slice(...span)) ? text : fitLines(text, this.text, span[0]),
      });
    }
    return applySplices(this.text, splices);
  }

  /** The first line on which Jinja code holds the name, as a macro's argument or in `config()`. */
  lineOfCodeNaming(name: string, { skipsConfig = false } = {}): number | null {
    const inStrings = (code: string): string => code.match(/'[^']*'|"[^"]*"|%\}[\s\S]*\{%/g)?.join(' ') ?? '';
    const isSkipped = (code: string): boolean => skipsConfig && /^\{\{-?\s*config\b/.test(code);
    return this.lineOfIdleTag((code) => !isSkipped(code) && wordPattern(name).test(inStrings(code)));
  }

  /** The first line that holds the name in a branch that the compile did not take. */
  lineOfBranchNaming(name: string): number | null {
    return this.firstLine(this.map.unwritten, (text) => wordPattern(name).test(text.replace(/--.*/g, '')));
  }

  /** The first line with such a tag that wrote no table's name in this compile. */
  lineOfIdleTag(holds: (code: string) => boolean): number | null {
    const idle = this.template.code.filter(([start]) => !this.map.isWritten(start));
    return this.firstLine(idle, holds);
  }

  private firstLine(spans: readonly Span[], holds: (text: string) => boolean): number | null {
    const span = spans.find((each) => holds(this.text.slice(...each)));
    return span ? lineNumberAt(this.text, span[0]) : null;
  }

  private originOf(compiled: Span): ReturnType<SourceMap['originOf']> {
    const origin = this.map.originOf(compiled);
    if (!origin) return null;
    const [start, end] = origin.span;
    // `{{ prefix }}id` is another name whenever the prefix is not empty.
    const isGlued =
      /^\}\}\w/.test(this.text.slice(Math.max(0, start - 2), start + 1)) ||
      /^\w\{\{/.test(this.text.slice(end - 1, end + 2));
    return isGlued ? null : origin;
  }
}

/** Where the code that dbt compiled lies in the file. A snapshot's is one block of it. */
function locate({ raw_code: raw, resource_type: type }: ProjectNode, text: string): Span | null {
  const plain = (raw ?? '')
    .replace(/^\ufeff/, '')
    .replaceAll('\r\n', '\n')
    .trim();
  const code = [plain, plain.replaceAll('\n', '\r\n'), raw?.trim() ?? ''].find((each) => text.includes(each));
  if (!code || (type !== 'snapshot' && text.trim() !== code)) return null;
  return [text.indexOf(code), text.indexOf(code) + code.length];
}
