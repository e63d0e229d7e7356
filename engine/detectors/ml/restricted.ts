import { append, memoize, unique } from '@/engine/base/collections';
import { indexOfPhrase, wordsOf } from '@/engine/base/words';
import { isCopy } from '@/engine/catalog/graph/is-copy';
import { pathTo, walk } from '@/engine/catalog/graph/walk';
import type { Asset, Catalog, Column, Label } from '@/engine/catalog/types';
import type { Exceptions } from '@/engine/policy/exceptions';
import type { Policy } from '@/engine/policy/policy';
import type { LabelReader } from '@/engine/privacy/label-reader';
import { readersOf } from '@/engine/privacy/readers';
import type { Arrival } from './arrival';
import type { Flow } from './flows';
import type { Input, Model } from './models';
import { Spread } from './spread';

/** Restricted data of one kind that gets to a model. */
export interface Exposure extends Arrival {
  /** PII, PHI, or one of the policy's labels. */
  restriction: string;
  label: Label;
  /** The column that has the label, or its table if only that has. */
  bearer: Column | Asset;
}

const HEALTH = /\b(e?phi|hipaa|protected health)\b/;
const NEGATION = /^(no|non|not)$/;
/** How many addresses there are is not an address. */
const COUNTS =
  /^\W*(?:count|countd|count_?if|approx_count_distinct)\s*\((?:[^()]|\([^()]*\))*\)(?:\s+as\s+\S+)?\s*$/i;

/** Where each kind of restricted data starts, and where its values go. */
export class Restrictions {
  private readonly labels: LabelReader;
  private readonly extra: { name: string; words: string[] }[];
  private readonly starts = new Map<string, Column[]>();

  constructor(
    private readonly catalog: Catalog,
    policy: Policy,
    private readonly exceptions: Exceptions,
  ) {
    this.labels = readersOf(catalog, policy).labels;
    this.extra = policy.ml.restrictedLabels.map((name) => ({ name, words: wordsOf(name) }));
    for (const column of catalog.columns) {
      if (column.labels.length + column.asset.labels.length === 0 || column.asset.presence !== 'live')
        continue;
      for (const restriction of this.on(this.bearerOf(column)))
        if (!this.isCleared(column, restriction)) append(this.starts, restriction, column);
    }
  }

  /** Those that some column holds, in the order in which they are reported. */
  get kinds(): string[] {
    return [...this.starts.keys()];
  }

  private readonly spreadOf = memoize(
    (restriction: string) =>
      new Spread(this.catalog, this.starts.get(restriction) ?? [], (flow) => this.carries(flow, restriction)),
  );

  /** The kinds of restricted data that the labels of a column or an asset name. */
  on({ labels }: Column | Asset): string[] {
    return unique(labels.flatMap(this.namedBy));
  }

  labelFor({ labels }: Column | Asset, restriction: string): Label | undefined {
    return labels.find((label) => this.namedBy(label).includes(restriction));
  }

  /** What reaches a model's inputs, of the kinds that it does not carry. `isUntraced` means that more may. */
  reaching(
    model: Model,
    inputs: readonly Input[],
    kinds: readonly string[],
  ): { exposures: Exposure[]; isUntraced: boolean } {
    const carried = this.on(model.asset);
    const exposures: Exposure[] = [];
    let isUntraced = false;
    for (const restriction of kinds) {
      const spread = this.spreadOf(restriction);
      for (const input of carried.includes(restriction) ? [] : inputs) {
        if (this.isCleared(input.asset, restriction)) continue;
        const reached = spread.within(input);
        isUntraced ||= reached.length === 0 && spread.mayReach(input);
        for (const column of reached) {
          const route = spread.routeTo(column);
          const start = route[0]?.from ?? column;
          const bearer = this.bearerOf(start);
          const label = this.labelFor(bearer, restriction);
          if (label)
            exposures.push({
              model,
              input,
              column,
              restriction,
              label,
              bearer,
              route: () => [...this.leadUpTo(start, restriction), ...route],
            });
        }
      }
    }
    return { exposures, isUntraced };
  }

  /** The labelled copies above a column, so that a proof starts where the data does. */
  private leadUpTo(start: Column, restriction: string): Flow[] {
    const edgeInto = (column: Column) =>
      this.catalog
        .edgesInto(column)
        .find((edge) => isCopy(this.catalog, edge) && this.labelFor(edge.from, restriction));
    const trail = walk([start], (column) => [edgeInto(column)?.from].filter((from) => from !== undefined));
    const chain = pathTo(trail, [...trail.keys()].at(-1) ?? start).reverse();
    return chain.slice(1).flatMap((to) => {
      const edge = edgeInto(to);
      return edge ? { from: edge.from, to, edge, condition: null } : [];
    });
  }

  /** A table's label speaks for its columns only where none of them has one. */
  private bearerOf(column: Column): Column | Asset {
    return this.hasLabelledColumns(column.asset) ? column : column.asset;
  }

  private readonly hasLabelledColumns = memoize((table: Asset) =>
    table.columns.some((column) => this.on(column).length > 0),
  );

  private carries({ to, edge, condition }: Flow, restriction: string): boolean {
    return !condition && !COUNTS.test(edge.expression ?? '') && !this.isCleared(to, restriction);
  }

  /** Somebody has said that it is not personal, or has excepted it. */
  private isCleared(place: Column | Asset, restriction: string): boolean {
    const isPersonal = restriction === 'PII' || restriction === 'PHI';
    return (
      this.exceptions.suppresses(place) ||
      (isPersonal && this.labels.read(place.labels)?.meaning === 'not-personal')
    );
  }

  private readonly namedBy = memoize((label: Label): string[] => {
    const names = [label.name, ...label.broader].map(wordsOf);
    const isNamed = (phrase: string[]): boolean =>
      names.some((words) => {
        const at = indexOfPhrase(words, phrase);
        return at !== -1 && !NEGATION.test(words[at - 1] ?? '');
      });
    const extra = this.extra.filter(({ words }) => isNamed(words)).map(({ name }) => name);
    if (extra.length > 0 || this.labels.meaningOf(label) !== 'personal') return extra;
    const isHealth = names.some((words) => HEALTH.test(words.join(' ')));
    return isHealth ? ['PHI', ...(isNamed(['pii']) ? ['PII'] : [])] : ['PII'];
  });
}
