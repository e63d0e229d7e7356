import { isColumn } from '@/engine/catalog/place';
import type { Catalog, Column, Edge } from '@/engine/catalog/types';
import { isCopy } from '@/engine/graph/is-copy';
import { walk } from '@/engine/graph/walk';
import type { Exceptions } from '@/engine/policy/exceptions';
import type { Policy } from '@/engine/policy/policy';
import { affirmationIn } from './description-reader';
import type { LabelReader, LabelReading } from './label-reader';
import type { NameReader, NameReading } from './name-reader';
import { readersOf } from './readers';
import { identifiesAlone } from './vocabulary';

/** What a column says about itself, before lineage is considered. */
export interface ColumnSigns {
  label: LabelReading | null;
  name: NameReading | null;
  /** The sentence of its description that calls it personal. */
  quote: string | null;
  /** What an exception in the policy says of it. */
  ruling: { isPersonal: boolean; reason: string } | null;
}

const NO_SIGNS: ColumnSigns = Object.freeze({ label: null, name: null, quote: null, ruling: null });
const CONTACT_DETAILS: ReadonlySet<unknown> = new Set(['email', 'phone', 'address', 'name']);
const COUNTING = /^\W*(?:\w+:\s*)?(?:count|countd|count_if|approx_count_distinct|sum|avg)\s*\(/i;

/** Reads each column's label, name and description once, and knows which edges carry personal data. */
export class ColumnReader {
  readonly names: NameReader;
  readonly labels: LabelReader;
  readonly evidence: Column[];
  private readonly signs: ColumnSigns[];
  /** The evidence and its copies. */
  private readonly belowEvidence: ReadonlyMap<Column, unknown>;

  constructor(
    private readonly catalog: Catalog,
    policy: Policy,
    exceptions: Exceptions,
  ) {
    const { names, labels, nameOf } = readersOf(catalog, policy);
    this.names = names;
    this.labels = labels;
    const rulings = new Map(
      [...exceptions.forced, ...exceptions.suppressing].map(({ at, exception: { action, reason } }) => [
        at,
        { isPersonal: action === 'force', reason },
      ]),
    );
    this.signs = catalog.columns.map((column) => {
      const label = this.labels.read(column.labels);
      const name = nameOf(column);
      const quote = column.description ? affirmationIn(column.description) : null;
      const ruling = rulings.get(column) ?? null;
      if (!label && !name && !quote && !ruling) return NO_SIGNS;
      return { label, name: name && !this.isCount(column) ? name : null, quote, ruling };
    });
    this.evidence = catalog.columns.filter((column) => this.isEvidence(column));
    this.belowEvidence = walk(this.evidence, (column) =>
      catalog
        .edgesOutOf(column)
        .filter((edge) => isCopy(catalog, edge))
        .map(({ to }) => to)
        .filter(isColumn),
    );
  }

  signsOf(column: Column): ColumnSigns {
    return this.signs[column.id] ?? NO_SIGNS;
  }

  isLabelledPersonal(column: Column): boolean {
    return this.signsOf(column).label?.meaning === 'personal';
  }

  /** Whether the column is evidence of personal data by itself. */
  private isEvidence(column: Column): boolean {
    const { label, name, quote, ruling } = this.signsOf(column);
    if (this.isDeclined(column) || column.asset.presence === 'removed') return false;
    return ruling !== null || label?.meaning === 'personal' || name?.verdict === 'personal' || quote !== null;
  }

  /** Whether the column only copies what a person has declared not personal, or a warehouse's phone and the like. */
  isCleared(column: Column): boolean {
    const sources = this.catalog.edgesInto(column);
    const isOfThing = (source: Column): boolean =>
      this.names.listsThings(source.asset) && CONTACT_DETAILS.has(this.signsOf(source).name?.kind);
    return (
      sources.length > 0 &&
      sources.every(
        (edge) => isCopy(this.catalog, edge) && (this.isDeclined(edge.from) || isOfThing(edge.from)),
      )
    );
  }

  originalsOf(column: Column): Column[] {
    return this.catalog
      .edgesInto(column)
      .filter((edge) => this.carries(edge))
      .map(({ from }) => from);
  }

  copiesOf(column: Column): Column[] {
    return this.catalog
      .edgesOutOf(column)
      .filter((edge) => this.carries(edge))
      .map(({ to }) => to)
      .filter(isColumn);
  }

  private carries(edge: Edge): boolean {
    const { from, to } = edge;
    if (!isColumn(to) || from.asset.presence === 'removed' || !isCopy(this.catalog, edge)) return false;
    return (
      !this.isDeclined(from) &&
      !this.isDeclined(to) &&
      !this.isLookedUp(from, to) &&
      !this.isJoinKey(from, to)
    );
  }

  /** Whether a person has declared the column not personal. */
  isDeclined(column: Column): boolean {
    const { label, ruling } = this.signsOf(column);
    return ruling ? !ruling.isPersonal : label?.meaning === 'not-personal';
  }

  /** A country or a diagnosis code becomes personal when it is joined to a person. The list that it came from is not. */
  private isLookedUp(from: Column, to: Column): boolean {
    if (this.belowEvidence.has(from)) return false;
    const { name } = this.signsOf(to);
    if (name && name.verdict !== 'out-of-context' && this.names.listsThings(from.asset)) return true;
    const meetsPerson = !this.names.tableOf(from.asset).hasPerson && this.names.tableOf(to.asset).hasPerson;
    if (!meetsPerson || identifiesAlone(name?.kind ?? null)) return false;
    return this.catalog.sourcesOf(to.asset).filter((source) => source.from.kind === 'dataset').length > 1;
  }

  /** Some connectors give a person's key as the source of the name that it fetches. A key is no name. */
  private isJoinKey(from: Column, to: Column): boolean {
    return this.signsOf(from).name?.kind === 'person-key' && this.signsOf(to).name?.verdict === 'personal';
  }

  private isCount(column: Column): boolean {
    return this.catalog
      .edgesInto(column)
      .some(({ expression }) => expression !== null && COUNTING.test(expression));
  }
}
