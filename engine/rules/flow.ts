import { memoize, NONE, unique } from '@/engine/base/collections';
import { squash } from '@/engine/base/words';
import { isCopy } from '@/engine/catalog/graph/is-copy';
import { assetOf, isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog, Column, Edge, Vertex } from '@/engine/catalog/types';
import { type Readings, readingsOf } from '@/engine/change/impact/readings';
import { CATEGORIES, type Category, type Form, isEvent, isSpecial } from '@/engine/policy/categories';
import type { Policy } from '@/engine/policy/policy';
import { isAggregate } from '@/engine/privacy/aggregates';
import { type Classifier, createClassifier } from '@/engine/privacy/classify';
import { oncePerCatalog } from '@/engine/privacy/readers';
import { type Condition, compares, conditionsOf } from './conditions';
import type { FlowForm, Manner, Step, Uncertainty } from './step';

interface Move {
  form?: FlowForm;
  edge?: Edge;
  doubt?: Uncertainty['kind'] | false;
}

/**
 * Says where data goes in one step. Expressions do to it what the classifier says. Beyond that it follows what
 * a rule must see: into totals, into the rows that it picks, and over lineage that names no columns.
 */
export class Flow {
  private readonly classifier: Classifier;
  private readonly readings: Readings;

  constructor(
    private readonly catalog: Catalog,
    policy: Policy,
  ) {
    this.classifier = createClassifier(catalog, policy);
    this.readings = readingsOf(catalog);
  }

  stepsAfter(step: Step): Step[] {
    const { at } = step;
    if (isColumn(at)) return this.afterColumn(step, at);
    if (step.manner === 'picked') return this.afterPicked(step, at);
    // What a report or a model holds is in whatever shows or serves it. What it writes to a table is anyone's guess.
    const isHolder = ({ kind }: Asset): boolean => kind !== 'dataset' && kind !== 'job';
    return this.catalog
      .readersOf(at)
      .map((next) => move(step, next, 'within', { doubt: !(isHolder(at) && isHolder(next)) && 'untraced' }));
  }

  /** Whether the column only sums up groups of people, whatever it is called or labelled. */
  isTotal(column: Column): boolean {
    return this.isGrouped(column.asset) && !this.classifier.classOf(column);
  }

  readonly conditionsOf = memoize(
    (table: Asset): ReadonlyMap<Column, Condition> => conditionsOf(this.catalog, table),
  );

  private afterColumn(step: Step, column: Column): Step[] {
    const steps: Step[] = [];
    for (const edge of this.catalog.edgesOutOf(column)) {
      const { to } = edge;
      const next = isColumn(to) ? this.intoColumn(step, edge, to) : this.intoAsset(step, edge, to);
      if (next) steps.push(next);
    }
    for (const decoded of this.classifier.decodingsOf(column)) steps.push(move(step, decoded, 'value'));
    for (const namesake of this.namesakesAfter(column.asset).get(squash(column.name)) ?? NONE)
      steps.push(move(step, namesake, 'value', { doubt: !this.isAlike(namesake, step) && 'untraced' }));
    const unsure = [
      ...this.untracedAfter(column.asset),
      ...this.readings.doubtsAbout(column).map(({ asset }) => asset),
      ...this.readings
        .danglingFrom(column.asset)
        .flatMap(({ from, to }) => (from.column === column.name ? to.asset : NONE)),
    ];
    for (const reader of unsure) steps.push(move(step, reader, 'within', { doubt: 'untraced' }));
    return steps;
  }

  private intoColumn(step: Step, edge: Edge, to: Column): Step | null {
    if (this.classifier.isDeclined(to)) return null;
    const isUnexplained = edge.expression === null && !isCopy(this.catalog, edge);
    const form = isUnexplained
      ? (this.classifier.classOf(to)?.form ?? 'plain')
      : this.formThrough(edge, to, step.holding.category);
    if (!form) return null;
    const doubt = isUnexplained && !this.isAlike(to, step) && 'unexplained';
    return move(step, to, 'value', { edge, doubt, form: this.isTotal(to) ? 'aggregated' : form });
  }

  /** A person's mean blood pressure, or their count of visits for diabetes, has no class and still tells of them. */
  private formThrough(edge: Edge, to: Column, category: Category): Form | null {
    const { passages } = this.classifier;
    const form = passages.formAfter(edge, to, category);
    if (form || !describes(category)) return form;
    const isTelling = passages.effectOn(edge, to) !== 'ended' || compares(this.catalog, to, edge.from);
    return isTelling ? 'coarse' : null;
  }

  private intoAsset(step: Step, edge: Edge, to: Asset): Step | null {
    if (to.kind === 'job') return null;
    const isTable = to.kind === 'dataset';
    // The SQL of an export has outputs, and no columns to put them in.
    if (edge.kind === 'indirect' && !edge.expression?.startsWith('SELECT')) return this.pick(step, edge, to);
    const doubt = isTable && edge.origin === 'catalog' && 'untraced';
    return move(step, to, 'within', { edge, doubt, form: this.formIn(to) });
  }

  private pick(step: Step, edge: Edge, table: Asset): Step | null {
    const { category } = step.holding;
    const condition = this.conditionsOf(table).get(edge.from);
    // To have a diagnosis at all tells of health, and so does a join to a list of the codes that are wanted.
    if (!condition || !describes(category) || (condition.isWeak && !isSpecial(category))) return null;
    if (CATEGORIES[category].role !== 'quasi-identifier')
      return move(step, table, 'picked', { edge, form: this.formIn(table) });
    return this.classifier.peopleTables.has(table)
      ? move(step, table, 'picked', { edge, form: 'coarse' })
      : null;
  }

  /** Whichever of its columns a reader takes, it takes them from the rows that were picked. */
  private afterPicked(step: Step, table: Asset): Step[] {
    const untraced = this.untracedAfter(table).filter(({ kind }) => kind === 'dataset' || kind === 'job');
    const linked = table.columns.flatMap((column) =>
      this.catalog.edgesOutOf(column).map(({ to }) => assetOf(to)),
    );
    const readers = unique([...this.catalog.readersOf(table), ...linked]).filter(
      (reader) => reader !== table && reader.kind !== 'job' && !untraced.includes(reader),
    );
    return [
      ...readers.map((reader) => move(step, reader, 'picked', { form: this.formIn(reader) })),
      ...untraced.map((reader) => move(step, reader, 'within', { doubt: 'untraced' })),
    ];
  }

  private formIn(asset: Asset): FlowForm {
    return asset.kind === 'metric' || this.isGrouped(asset) ? 'aggregated' : 'plain';
  }

  /** Whether the column's own class bears out what thin lineage suggests. */
  private isAlike(column: Column, { holding: { category, label } }: Step): boolean {
    if (label && column.labels.includes(label)) return true;
    return category !== 'user' && this.classifier.classOf(column)?.category === category;
  }

  /** A group that lists its members is no total. */
  private readonly isGrouped = memoize(
    (asset: Asset): boolean =>
      asset.columns.length > 0 &&
      !this.classifier.peopleTables.has(asset) &&
      !asset.columns.some((column) => this.classifier.identifies(column)) &&
      isAggregate(this.catalog, asset, this.classifier),
  );

  private readonly untracedAfter = memoize((table: Asset): Asset[] =>
    this.readings.readersOf(table).filter((reader) => !this.readings.isTraced(table, reader)),
  );

  /** By name, the columns of a table's readers that nothing explains. */
  private readonly namesakesAfter = memoize((table: Asset): ReadonlyMap<string, Column[]> => {
    const namesakes = new Map<string, Column[]>();
    for (const column of this.readings.tablesReading(table).flatMap(this.unexplainedIn)) {
      const name = squash(column.name);
      if (column.asset !== table) namesakes.set(name, [...(namesakes.get(name) ?? NONE), column]);
    }
    return namesakes;
  });

  private readonly unexplainedIn = memoize((table: Asset): Column[] => {
    const isRead = this.readings.factsOf(table).length > 0 && !this.readings.whyUnparsed(table);
    return isRead ? [] : table.columns.filter((column) => this.catalog.edgesInto(column).length === 0);
  });
}

/** Whether the data says something about a person, rather than who they are. */
function describes(category: Category): boolean {
  const { role } = CATEGORIES[category];
  return role !== 'identifier' && role !== 'key' && !isEvent(category);
}

function move(previous: Step, at: Vertex, manner: Manner, { form = 'plain', edge, doubt }: Move = {}): Step {
  const keepsForm = form === 'plain' || previous.form === 'aggregated' || previous.form === 'hashed';
  return {
    at,
    manner,
    form: keepsForm && form !== 'aggregated' ? previous.form : form,
    holding: previous.holding,
    previous,
    edge: edge ?? null,
    uncertainty: previous.uncertainty ?? (doubt ? { kind: doubt, at: assetOf(at) } : null),
  };
}

export const flowOf = oncePerCatalog((catalog, policy) => new Flow(catalog, policy));
