import type { LinkJournal } from './link-journal';
import type { ScriptContext, TableFinder } from './table-finder';
import type { Asset } from './types';

/** A name in a script, and the URNs of the assets that it might have meant. */
export interface Question {
  name: readonly string[];
  namespace: ScriptContext['namespace'];
  urns: readonly string[];
}

/** Finds the tables that one script names, and notes what it asked, so that a later build can ask the same. */
export class TableSearch {
  readonly questions: Question[] = [];
  /** It has placed a table that the catalog lacks, which changes what later scripts find. */
  hasAddedTable = false;

  constructor(
    private readonly finder: TableFinder,
    private readonly context: ScriptContext,
    private readonly journal: LinkJournal,
  ) {}

  /** As `TableFinder.find`. */
  find(name: readonly string[], namespace?: readonly string[]): Asset | undefined {
    const [match, other] = this.candidates(name, namespace);
    if (match) return other ? undefined : match;
    const absent = this.journal.note(this.finder.addAbsent(name, this.context));
    this.hasAddedTable ||= absent !== undefined;
    return absent;
  }

  candidates(name: readonly string[], namespace?: readonly string[]): Asset[] {
    const found = this.ask(name, namespace);
    for (const asset of found) this.journal.note(asset);
    this.questions.push({ name, namespace, urns: found.map(({ urn }) => urn) });
    return found;
  }

  answersAlike({ name, namespace, urns }: Question): boolean {
    const found = this.ask(name, namespace);
    return found.length === urns.length && found.every(({ urn }, at) => urn === urns[at]);
  }

  private ask(name: readonly string[], namespace: Question['namespace']): Asset[] {
    return this.finder.candidates(name, { ...this.context, namespace });
  }
}
