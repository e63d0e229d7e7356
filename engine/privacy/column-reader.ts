import { gather } from '@/engine/base/collections';
import { memoizeById } from '@/engine/catalog/by-id';
import { isCopy } from '@/engine/catalog/graph/is-copy';
import { walk } from '@/engine/catalog/graph/walk';
import { isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog, Column, Edge, Vertex } from '@/engine/catalog/types';
import type { Carry } from '@/engine/findings/carry';
import { CATEGORIES, type Category, identifiesAlone } from '@/engine/policy/categories';
import type { Exceptions } from '@/engine/policy/exceptions';
import type { Policy } from '@/engine/policy/policy';
import { type Classifier, createClassifier } from './classify';
import type { ColumnClass } from './column-class';
import { affirmationIn } from './description-reader';
import type { LabelReader, LabelReading } from './label-reader';
import type { NameReader, NameReading } from './names/name-reader';
import { type Readers, readersOf } from './readers';

/** What a column says about itself, before lineage is considered. */
export interface ColumnSigns {
  label: LabelReading | null;
  name: NameReading | null;
  /** Its class, where that needs a label and nothing but its own name, its description or the policy shows it. */
  claim: ColumnClass | null;
  /** The sentence of its description that calls it personal. */
  quote: string | null;
  /** What an exception in the policy says of it. */
  ruling: { isPersonal: boolean; reason: string } | null;
}

const NO_SIGNS: ColumnSigns = Object.freeze({
  label: null,
  name: null,
  claim: null,
  quote: null,
  ruling: null,
});

/** Reads each column's label, name and description once, and knows which edges carry personal data. */
export class ColumnReader {
  readonly classifier: Classifier;
  readonly names: NameReader<Asset>;
  readonly labels: LabelReader;
  readonly evidence: Column[];
  /** Remembered, since the trees of all the sources that merge into a chain run down it. */
  readonly copiesOf: (column: Column) => readonly Column[];
  private readonly readers: Readers;
  private readonly rulings: ReadonlyMap<Vertex, ColumnSigns['ruling']>;
  private readonly signs: (ColumnSigns | undefined)[];
  /** The evidence and its copies. */
  private readonly belowEvidence: ReadonlyMap<Column, unknown>;

  constructor(
    private readonly catalog: Catalog,
    policy: Policy,
    exceptions: Exceptions,
    carry: Carry,
  ) {
    this.readers = readersOf(catalog, policy);
    this.classifier = createClassifier(catalog, policy);
    this.names = this.readers.names;
    this.labels = this.readers.labels;
    this.rulings = new Map(
      [...exceptions.forced, ...exceptions.suppressing].map(({ at, exception: { action, reason } }) => [
        at,
        { isPersonal: action === 'force', reason },
      ]),
    );
    this.copiesOf = memoizeById(catalog.columns, (column) =>
      catalog
        .edgesOutOf(column)
        .filter((edge) => this.carries(edge))
        .map(({ to }) => to)
        .filter(isColumn),
    );
    this.signs = catalog.columns.map(() => undefined);
    const evidenceIn = carry('evidence', 'upstream', ({ columns }) =>
      columns.filter((column) => this.isEvidence(column)),
    );
    this.evidence = gather(catalog.assets, (asset) =>
      asset.columns.length > 0 ? evidenceIn(asset) : null,
    ).toSorted((a, b) => a.id - b.id);
    this.belowEvidence = walk(this.evidence, (column) =>
      catalog
        .edgesOutOf(column)
        .filter((edge) => isCopy(catalog, edge))
        .map(({ to }) => to)
        .filter(isColumn),
    );
  }

  signsOf(column: Column): ColumnSigns {
    const signs = this.signs[column.id] ?? this.read(column);
    this.signs[column.id] = signs;
    return signs;
  }

  private read(column: Column): ColumnSigns {
    const label = this.labels.read(column.labels);
    const name = this.readers.nameOf(column);
    const quote = column.description ? affirmationIn(column.description) : null;
    const ruling = this.rulings.get(column) ?? null;
    const found = this.classifier.classOf(column);
    const isOwn = found && (found.witness === column || found.category === name?.category);
    const claim =
      isOwn && needsLabel(found) && !(found.label && found.witness === column && name?.verdict !== 'fits')
        ? found
        : null;
    return label || name || quote || ruling || claim ? { label, name, claim, quote, ruling } : NO_SIGNS;
  }

  isLabelledPersonal(column: Column): boolean {
    return this.signsOf(column).label?.meaning === 'personal';
  }

  /** Whether the column is evidence of personal data by itself. */
  private isEvidence(column: Column): boolean {
    const { label, claim, quote, ruling } = this.signsOf(column);
    if (this.isDeclined(column) || column.asset.presence === 'removed') return false;
    return ruling !== null || label?.meaning === 'personal' || claim !== null || quote !== null;
  }

  /** Whether the column only copies what a person has declared not personal. */
  isCleared(column: Column): boolean {
    const sources = this.catalog.edgesInto(column);
    return (
      sources.length > 0 && sources.every((edge) => isCopy(this.catalog, edge) && this.isDeclined(edge.from))
    );
  }

  /** The columns that an expression makes from this one, and in which data of this category lives on. */
  derivativesOf(column: Column, category: Category): Column[] {
    return this.catalog.edgesOutOf(column).flatMap((edge) => {
      const { to } = edge;
      if (!isColumn(to) || isCopy(this.catalog, edge) || this.isDeclined(to)) return [];
      // An age that is made from a birth date is no longer one.
      const found = this.classifier.classOf(to);
      const isLesser = found && CATEGORIES[category].family && !needsLabel(found);
      return !isLesser && this.classifier.formAfter(edge, to, category) ? to : [];
    });
  }

  originalsOf(column: Column): Column[] {
    return this.catalog
      .edgesInto(column)
      .filter((edge) => this.carries(edge))
      .map(({ from }) => from);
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
    // Not through `signsOf`, which reads the names of the whole table, as a rescan need not.
    const [label, ruling] = [this.labels.read(column.labels), this.rulings.get(column)];
    return ruling
      ? !ruling.isPersonal
      : label?.meaning === 'not-personal' || this.classifier.isDeclined(column);
  }

  /** A country or a diagnosis code becomes personal when it is joined to a person. The list that it came from is not. */
  private isLookedUp(from: Column, to: Column): boolean {
    if (this.belowEvidence.has(from)) return false;
    const { name } = this.signsOf(to);
    if (
      name &&
      name.verdict !== 'out-of-context' &&
      name.verdict !== 'foreign' &&
      this.names.listsThings(from.asset)
    )
      return true;
    const meetsPerson = !this.names.tableOf(from.asset).hasPerson && this.names.tableOf(to.asset).hasPerson;
    if (!meetsPerson || (name && identifiesAlone(name.category))) return false;
    return this.catalog.sourcesOf(to.asset).filter(({ kind }) => kind === 'dataset').length > 1;
  }

  /** Some connectors give a person's key as the source of the name that it fetches. A key is no name. */
  private isJoinKey(from: Column, to: Column): boolean {
    return this.signsOf(from).name?.category === 'user.unique_id' && this.signsOf(to).claim !== null;
  }
}

/** A year of birth or a band of income is in the register, and is not worth a finding. */
function needsLabel({ category, form, basis }: ColumnClass): boolean {
  const { harm, role } = CATEGORIES[category];
  return (
    basis === 'policy' ||
    (harm !== undefined && (form !== 'coarse' || role === 'identifier' || harm === 'special'))
  );
}
