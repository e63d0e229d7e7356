import { stringify } from 'yaml';
import type { Column, Table } from './tables';

export type Fate = { kind: 'drop' } | { kind: 'rename'; name: string } | { kind: 'retype'; type: string };

export type Edit =
  | (Fate & { table: Table; column: Column })
  | { kind: 'add'; table: Table; column: Column }
  | { kind: 'comment'; table: Table };

export interface Author {
  /** Whether a place that the edit reaches is brought up to date. `index` counts such places. */
  adapts(place: string, index: number): boolean;
  /** Whether a reader hides a rename from its own readers with an alias. */
  keepsOldName(): boolean;
}

export type Files = Record<string, string>;

type Entry = Record<string, unknown>;

const NOBODY: Author = { adapts: () => false, keepsOldName: () => false };

/**
 * One writing of a project: the base, or a head with an edit. Features write into it from upstream to
 * downstream, and ask it what to call each column, so one feature yields careless and careful heads alike.
 */
export class Draft {
  readonly fates = new Map<Column, Fate>();
  readonly added = new Map<Table, Column>();
  readonly mentions: { column: Column; place: string }[] = [];
  readonly reached: { place: string; isAdapted: boolean }[] = [];
  /** What the semantic layer would ask of the warehouse. */
  readonly queries: string[] = [];
  readonly vars: Entry = {};
  readonly endHooks: string[] = [];
  readonly files: Files = {};
  private readonly properties: Record<string, Entry[]> = {};

  constructor(
    readonly edit?: Edit,
    readonly author: Author = NOBODY,
  ) {
    if (edit?.kind === 'add') this.added.set(edit.table, edit.column);
    else if (edit && edit.kind !== 'comment') this.fates.set(edit.column, edit);
  }

  /** Call this once for each place that the edit reaches. */
  adapts(place: string): boolean {
    const isAdapted = this.author.adapts(place, this.reached.length);
    this.reached.push({ place, isAdapted });
    return isAdapted;
  }

  /** The column's fate, if this place follows it. `kinds` are the fates that the place can follow. */
  follow(column: Column, place: string, kinds: Fate['kind'][]): Fate | undefined {
    this.mentions.push({ column, place });
    const fate = this.fates.get(column);
    if (fate && kinds.includes(fate.kind)) return this.adapts(place) ? fate : undefined;
    if (fate?.kind === 'drop') this.reached.push({ place, isAdapted: false });
    return undefined;
  }

  /** What the place calls the column: one name, or none once the author has taken it out. */
  names(column: Column, place: string): string[] {
    const fate = this.follow(column, place, ['drop', 'rename']);
    return fate?.kind === 'drop' ? [] : [fate?.kind === 'rename' ? fate.name : column.name];
  }

  /** For a place that cannot do without the column. */
  name(column: Column, place: string): string {
    const fate = this.follow(column, place, ['rename']);
    return fate?.kind === 'rename' ? fate.name : column.name;
  }

  /** Like `names`, for SQL, where a new type can be cast back. */
  values(column: Column, place: string, prefix = ''): string[] {
    const fate = this.follow(column, place, ['drop', 'rename', 'retype']);
    if (fate?.kind === 'drop') return [];
    const name = prefix + (fate?.kind === 'rename' ? fate.name : column.name);
    return [fate?.kind === 'retype' ? `cast(${name} as ${column.type})` : name];
  }

  /** The edit, if it is made to this very column rather than upstream of it. */
  ownFate(column: Column): Fate | undefined {
    const { edit } = this;
    return edit && edit.kind !== 'add' && edit.kind !== 'comment' && edit.column === column
      ? edit
      : undefined;
  }

  ownAddition(table: Table): Column[] {
    return this.edit?.kind === 'add' && this.edit.table === table ? [this.edit.column] : [];
  }

  model(table: Pick<Table, 'name'>, sql: string, config: Entry = {}): void {
    const comment = this.edit?.kind === 'comment' && this.edit.table === table ? '-- Checked in May.\n' : '';
    this.files[`models/${table.name}.sql`] = `${configCall(config)}${comment}${sql}\n`;
  }

  macro(signature: string, body: string): void {
    const [name] = signature.split('(');
    this.files[`macros/${name}.sql`] = `{% macro ${signature} %}\n${body}\n{% endmacro %}\n`;
  }

  /** The named entry of a section of the properties file. */
  entry(section: string, name: string): Entry {
    return entryIn(this.properties, section, name);
  }

  tableEntry({ name, isSeed }: Table): Entry {
    return this.entry(isSeed ? 'seeds' : 'models', name);
  }

  finish(): Files {
    const project = {
      ...{ name: 'works', profile: 'works', vars: this.vars, 'on-run-end': this.endHooks },
      // Without it, dbt refuses every change to a seed's header, whoever reads it.
      seeds: { '+full_refresh': true },
    };
    return {
      ...this.files,
      'dbt_project.yml': toYaml(project),
      'models/properties.yml': toYaml(this.properties),
    };
  }
}

export function listIn(parent: Entry, key: string): Entry[] {
  parent[key] ??= [];
  return parent[key] as Entry[];
}

export function entryIn(parent: Entry, key: string, name: string): Entry {
  const entries = listIn(parent, key);
  const entry = entries.find((candidate) => candidate.name === name) ?? { name };
  if (!entries.includes(entry)) entries.push(entry);
  return entry;
}

export function configCall(config: Entry): string {
  const settings = Object.entries(config)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  return settings.length > 0 ? `{{ config(${settings.join(', ')}) }}\n` : '';
}

const toYaml = (value: Entry): string => stringify(value, { lineWidth: 0, aliasDuplicateObjects: false });
