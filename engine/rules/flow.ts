import { memoize, NONE, unique } from '@/engine/base/collections';
import { squash } from '@/engine/base/words';
import { isCopy } from '@/engine/catalog/graph/is-copy';
import { assetOf, isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog, Column, Edge, Vertex } from '@/engine/catalog/types';
import { type Readings, readingsOf } from '@/engine/change/impact/readings';
import { CATEGORIES, type Category, type Form, isEvent, isSpecial } from '@/engine/policy/categories';
import type { Policy } from '@/engine/policy/policy';
import { type Classifier, createClassifier } from '@/engine/privacy/classify';
import { oncePerCatalog } from '@/engine/privacy/readers';
import { type Condition, conditionsOf, hintsOf } from './conditions';
import { type Grain, grainOf } from './grain';
import type { Holding } from './holdings';
import { doubtingGroups, type FlowForm, type Manner, type Step, type Uncertainty } from './step';
import { ThinLineage } from './thin-lineage';
import { VertexLists } from './vertex-lists';

/** A way on from one place, whatever the data has been through before. */
interface Move {
  at: Vertex;
  manner: Manner;
  form: FlowForm;
  edge: Edge | null;
  doubt: Uncertainty['kind'] | false;
}

type Data = Pick<Holding, 'category' | 'label' | 'isOfTable'>;

/**
 * Says where data goes in one step. Expressions do to it what the classifier says. Beyond that it follows what
 * a rule must see: into totals, into the rows that it picks, and over lineage that names no columns.
 */
export class Flow {
  private readonly classifier: Classifier;
  private readonly grain: Grain;
  private readonly readings: Readings;
  private readonly thin: ThinLineage;
  /** Many rules follow the same data through the same places. */
  private readonly moves: VertexLists<Data & { manner: Manner; moves: Move[] }>;

  constructor(
    private readonly catalog: Catalog,
    policy: Policy,
  ) {
    this.classifier = createClassifier(catalog, policy);
    this.grain = grainOf(catalog, policy);
    this.readings = readingsOf(catalog);
    this.moves = new VertexLists(catalog);
    this.thin = new ThinLineage(catalog);
  }

  stepsAfter(step: Step): Step[] {
    const {
      at,
      manner,
      holding: { category, label, isOfTable },
    } = step;
    let known = this.moves
      .of(at)
      .find(
        (one) =>
          one.manner === manner &&
          one.category === category &&
          one.label === label &&
          one.isOfTable === isOfTable,
      );
    if (!known) {
      known = { manner, category, label, isOfTable, moves: this.movesFrom(at, manner, step.holding) };
      this.moves.add(at, known);
    }
    return known.moves.map((one) => this.rejoin(step, this.follow(step, one)));
  }

  /** Whether a filter on this column would tell something of the people who pass it. */
  mayPickPeople({ at, form, unclearlyGroupedIn, holding }: Step): boolean {
    if (!isColumn(at) || (form === 'aggregated' && !unclearlyGroupedIn)) return false;
    return describes(holding.category) || (holding.isOfTable === true && this.classifier.identifies(at));
  }

  /** Where the data would be, if a table whose SQL is missing picked its people by it. */
  stepIfFiltered(step: Step, table: Asset): Step {
    const isCoarse = CATEGORIES[step.holding.category].role === 'quasi-identifier';
    const picked = move(table, 'picked', { form: isCoarse ? 'coarse' : 'plain', doubt: 'missing-sql' });
    return this.follow(doubtingGroups(step), picked);
  }

  private follow(previous: Step, { at, manner, form, edge, doubt }: Move): Step {
    const asset = assetOf(at);
    const isEarned = previous.form === 'aggregated' && !previous.unclearlyGroupedIn;
    return {
      at,
      manner,
      form: formAfter(previous.form, form, manner),
      unclearlyGroupedIn:
        form === 'aggregated' && !isEarned ? this.unlessClear(asset) : previous.unclearlyGroupedIn,
      holding: previous.holding,
      previous,
      edge,
      uncertainty: previous.uncertainty ?? (doubt ? { kind: doubt, at: asset } : null),
    };
  }

  /** The form of a column in which data starts. */
  formAt(at: Vertex, own: Form): Pick<Step, 'form' | 'unclearlyGroupedIn'> {
    return isColumn(at) && this.grain.totalledBy(at)
      ? { form: 'aggregated', unclearlyGroupedIn: this.unlessClear(at.asset) }
      : { form: own, unclearlyGroupedIn: null };
  }

  private unlessClear(table: Asset): Asset | null {
    return this.grain.mayGroupOne(table) ? table : null;
  }

  /** Totals are a person's own again where they are joined to people by their very value, or by a key. */
  private rejoin({ at, form }: Step, next: Step): Step {
    if (form !== 'aggregated') return next;
    const table = assetOf(next.at);
    const pairs = this.joinsToPeopleIn(table).filter((pair) =>
      pair.some(({ asset }) => asset === assetOf(at)),
    );
    const own: Step = { ...next, form: 'plain', unclearlyGroupedIn: null };
    if (next.manner === 'value' && pairs.some((pair) => pair.some((column) => column === at))) return own;
    const isByCrowds = pairs.every((pair) =>
      pair.some((column) => this.grain.keys.sizeOf(column) === 'many'),
    );
    return isByCrowds ? next : { ...own, uncertainty: next.uncertainty ?? { kind: 'rejoined', at: table } };
  }

  private movesFrom(at: Vertex, manner: Manner, data: Data): Move[] {
    if (isColumn(at)) return this.afterColumn(data, at);
    if (manner === 'picked') return this.afterPicked(at);
    // What a report or a model holds is in whatever shows or serves it. What it writes to a table is anyone's guess.
    const isHolder = ({ kind }: Asset): boolean => kind !== 'dataset' && kind !== 'job';
    return this.catalog
      .readersOf(at)
      .map((next) => move(next, 'within', { doubt: !(isHolder(at) && isHolder(next)) && 'untraced' }));
  }

  readonly conditionsOf = memoize(
    (table: Asset): ReadonlyMap<Column, Condition> => conditionsOf(this.catalog, table, this.classifier),
  );

  private readonly hintsOf = memoize((column: Column) => hintsOf(this.catalog, column, this.classifier));

  private afterColumn(data: Data, column: Column): Move[] {
    const moves: Move[] = [];
    const mayBeIn = (reader: Asset): number => moves.push(move(reader, 'within', { doubt: 'untraced' }));
    for (const edge of this.catalog.edgesOutOf(column)) {
      const { to } = edge;
      const next = isColumn(to) ? this.intoColumn(data, edge, to) : this.intoAsset(data, edge, to);
      if (next) moves.push(next);
    }
    for (const decoded of this.classifier.decodingsOf(column)) moves.push(move(decoded, 'value'));
    if (!this.thin.isThinAfter(column.asset) && this.readings.doubtsAbout(column).length === 0) return moves;
    const namesakes = this.thin.namesakesAfter(column.asset);
    for (const namesake of (namesakes.size > 0 && namesakes.get(squash(column.name))) || NONE)
      moves.push(move(namesake, 'value', { doubt: !this.isAlike(namesake, data) && 'untraced' }));
    for (const reader of this.thin.untracedAfter(column.asset)) mayBeIn(reader);
    for (const reader of this.thin.partlyTracedAfter(column.asset)) mayBeIn(reader);
    if (describes(data.category) || data.isOfTable)
      for (const reader of this.thin.unparsedAfter(column.asset))
        moves.push(move(reader, 'within', { doubt: 'unparsed' }));
    for (const { asset } of this.readings.doubtsAbout(column)) mayBeIn(asset);
    for (const { from, to } of this.readings.danglingFrom(column.asset))
      if (from.column === column.name) mayBeIn(to.asset);
    return moves;
  }

  private intoColumn(data: Data, edge: Edge, to: Column): Move | null {
    if (this.classifier.isDeclined(to)) return null;
    const isUnexplained = edge.expression === null && !isCopy(this.catalog, edge);
    const form = isUnexplained
      ? (this.classifier.classOf(to)?.form ?? 'plain')
      : this.formThrough(edge, to, data.category);
    if (!form) return null;
    const doubt = isUnexplained && !this.isAlike(to, data) && 'unexplained';
    return move(to, 'value', { edge, doubt, form: this.grain.totalledBy(to) ? 'aggregated' : form });
  }

  /** A person's mean blood pressure, or their count of visits for diabetes, has no class and still tells of them. */
  private formThrough(edge: Edge, to: Column, category: Category): Form | null {
    const { passages } = this.classifier;
    const form = passages.formAfter(edge, to, category);
    if (form || !describes(category)) return form;
    if (passages.effectOn(edge, to) !== 'ended') return 'coarse';
    const hint = this.hintsOf(to).get(edge.from);
    const isTelling = hint === 'value' || (hint === 'presence' && isSpecial(category));
    return isTelling ? 'coarse' : null;
  }

  private intoAsset(data: Data, edge: Edge, to: Asset): Move | null {
    if (to.kind === 'job') return null;
    const isTable = to.kind === 'dataset';
    // The SQL of an export has outputs, and no columns to put them in.
    if (edge.kind === 'indirect' && !edge.expression?.startsWith('SELECT')) return this.pick(data, edge, to);
    const doubt = isTable && edge.origin === 'catalog' && 'untraced';
    return move(to, 'within', { edge, doubt, form: this.formIn(to) });
  }

  private pick(data: Data, edge: Edge, table: Asset): Move | null {
    const { category } = data;
    const condition = this.conditionsOf(table).get(edge.from);
    if (!condition) return null;
    // To be found in a clinic's table of patients is what its label is about.
    if (data.isOfTable && this.classifier.identifies(edge.from))
      return move(table, 'picked', { edge, form: this.formIn(table) });
    // To have a diagnosis at all tells of health, and so does a join to a list of the codes that are wanted.
    if (!describes(category) || (condition.isWeak && !isSpecial(category))) return null;
    if (CATEGORIES[category].role !== 'quasi-identifier')
      return move(table, 'picked', { edge, form: this.formIn(table) });
    const hasPeople = this.classifier.peopleTables.has(table) && !this.grain.groupingOf(table);
    return hasPeople ? move(table, 'picked', { edge, form: 'coarse' }) : null;
  }

  /** Whichever of its columns a reader takes, it takes them from the rows that were picked. */
  private afterPicked(table: Asset): Move[] {
    const untraced = this.thin
      .untracedAfter(table)
      .filter(({ kind }) => kind === 'dataset' || kind === 'job');
    const readers = unique([
      ...this.catalog.readersOf(table),
      ...this.readings.linkedReadersOf(table),
    ]).filter((reader) => reader !== table && reader.kind !== 'job' && !untraced.includes(reader));
    return [
      ...readers.map((reader) => move(reader, 'picked', { form: this.formIn(reader) })),
      ...untraced.map((reader) => move(reader, 'within', { doubt: 'untraced' })),
    ];
  }

  private formIn(asset: Asset): FlowForm {
    return asset.kind === 'metric' || this.grain.groupingOf(asset) ? 'aggregated' : 'plain';
  }

  /** Whether the column's own class bears out what thin lineage suggests. */
  private isAlike(column: Column, { category, label }: Data): boolean {
    if (label && column.labels.includes(label)) return true;
    return category !== 'user' && this.classifier.classOf(column)?.category === category;
  }

  private readonly joinsToPeopleIn = memoize((table: Asset): readonly [Column, Column][] =>
    table.columns.some((column) => this.classifier.identifies(column))
      ? this.readings.factsOf(table).flatMap(({ joins }) => joins)
      : NONE,
  );
}

/** Whether the data says something about a person, rather than who they are. */
function describes(category: Category): boolean {
  const { role } = CATEGORIES[category];
  return role !== 'identifier' && role !== 'key' && !isEvent(category);
}

function move(
  at: Vertex,
  manner: Manner,
  { form = 'plain', edge = null, doubt = false }: Partial<Move> = {},
): Move {
  return { at, manner, form, edge, doubt };
}

function formAfter(before: FlowForm, own: FlowForm, manner: Manner): FlowForm {
  // A hash hides a value, and not who was picked by it.
  if (own === 'aggregated' || (before === 'hashed' && manner === 'picked')) return own;
  return own === 'plain' || before === 'aggregated' || before === 'hashed' ? before : own;
}

export const flowOf = oncePerCatalog((catalog, policy) => new Flow(catalog, policy));
