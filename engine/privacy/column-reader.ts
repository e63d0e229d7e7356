import { isColumn } from '@/engine/catalog/place';
import type { Catalog, Column, Edge } from '@/engine/catalog/types';
import { isCopy } from '@/engine/graph/is-copy';
import type { Policy } from '@/engine/policy/policy';
import { affirmationIn } from './description-reader';
import { LabelReader, type LabelReading } from './label-reader';
import { NameReader, type NameReading } from './name-reader';

/** What a column says about itself, before lineage is considered. */
export interface ColumnSigns {
  label: LabelReading | null;
  name: NameReading | null;
  /** The sentence of its description that calls it personal. */
  quote: string | null;
}

const NO_SIGNS: ColumnSigns = Object.freeze({ label: null, name: null, quote: null });
const COUNTING = /^\W*(?:\w+:\s*)?(?:count|countd|count_if|approx_count_distinct|sum|avg)\s*\(/i;

/** Reads each column's label, name and description once, and knows which edges carry personal data. */
export class ColumnReader {
  readonly names: NameReader;
  private readonly signs: ColumnSigns[];

  constructor(
    private readonly catalog: Catalog,
    policy: Policy['pii'],
  ) {
    this.names = new NameReader(policy);
    const labels = new LabelReader(policy, this.names);
    this.signs = catalog.columns.map((column) => {
      const label = labels.read(column.labels);
      const name = this.names.read(column);
      const quote = column.description ? affirmationIn(column.description) : null;
      if (!label && !name && !quote) return NO_SIGNS;
      return { label, name: name && !this.isCount(column) ? name : null, quote };
    });
  }

  signsOf(column: Column): ColumnSigns {
    return this.signs[column.id] ?? NO_SIGNS;
  }

  isLabelledPersonal(column: Column): boolean {
    return this.signsOf(column).label?.meaning === 'personal';
  }

  /** Whether the column is evidence of personal data by itself. */
  isEvidence(column: Column): boolean {
    const { label, name, quote } = this.signsOf(column);
    if (label?.meaning === 'not-personal' || column.asset.presence === 'removed') return false;
    return label?.meaning === 'personal' || name?.verdict === 'personal' || quote !== null;
  }

  /** Whether the column is a copy of one that a person has declared not personal. */
  isCleared(column: Column): boolean {
    const sources = this.catalog.edgesInto(column);
    return (
      sources.length > 0 && sources.every((edge) => isCopy(this.catalog, edge) && this.isDeclined(edge.from))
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

  private isDeclined(column: Column): boolean {
    return this.signsOf(column).label?.meaning === 'not-personal';
  }

  /** A country's name becomes personal only once it is joined to a person; the list of countries is not. */
  private isLookedUp(from: Column, to: Column): boolean {
    const kinds = [from, to].map((column) => this.signsOf(column).name?.kind);
    return (
      kinds.some((kind) => kind === 'location' || kind === 'health' || kind === 'demographic') &&
      !this.isEvidence(from) &&
      this.names.tableOf(from.asset).subject === 'things' &&
      this.names.tableOf(to.asset).subject !== 'things'
    );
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
