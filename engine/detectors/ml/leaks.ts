import { squash } from '@/engine/base/words';
import { isCopy } from '@/engine/catalog/graph/is-copy';
import type { Trail } from '@/engine/catalog/graph/walk';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import type { ExplainedChange } from '@/engine/findings/explained';
import { respell } from '@/engine/sql/respell';
import type { Term } from '@/engine/sql/term';
import type { Arrival } from './arrival';
import { columnsBehind, type Flow } from './flows';
import { createCounterpartFinder } from './history';
import { originalsOf } from './labels';
import { lagIn } from './lag';
import type { Input, Model } from './models';
import { Spread } from './spread';

export interface Leak extends Arrival {
  /** Every way from the label takes it from an earlier time. */
  isLagged: boolean;
}

/** Where a label, and the columns that it is a copy of, go. Models that share a label share one of these. */
export class LabelSpread {
  readonly originals: Trail<Column>;
  private readonly copies: Spread;
  private readonly all: Spread;
  private unlagged: Spread | undefined;

  constructor(
    private readonly catalog: Catalog,
    readonly label: Column,
  ) {
    this.originals = originalsOf(catalog, label);
    this.copies = this.spread((flow) => !flow.condition && isCopy(catalog, flow.edge));
    this.all = this.spread((flow) => !this.dropsUnlabelledRows(flow));
  }

  /** `isUntraced` means that the label may reach more, past a table with no column lineage. */
  leaksInto(model: Model, inputs: readonly Input[]): { leaks: Leak[]; isUntraced: boolean } {
    let isUntraced = false;
    const leaks = inputs.flatMap((input) => {
      const reached = this.all.within(input);
      const columns = input.asset.kind === 'dataset' ? this.withoutTheLabel(reached) : reached;
      isUntraced ||= columns.length === 0 && this.all.mayReach(input);
      return columns.map((column) => this.leakAt(column, model, input));
    });
    return { leaks, isUntraced };
  }

  private leakAt(column: Column, model: Model, input: Input): Leak {
    this.unlagged ??= this.spread((flow) => !this.dropsUnlabelledRows(flow) && !lagIn(this.catalog, flow));
    const spread = this.unlagged.has(column) ? this.unlagged : this.all;
    return { model, input, column, isLagged: spread === this.all, route: () => spread.routeTo(column) };
  }

  /** A training table has to hold the label, so one of its columns is taken to be the label itself. */
  private withoutTheLabel(reached: readonly Column[]): Column[] {
    const names = new Set([...this.originals.keys()].map(({ name }) => squash(name)));
    const copies = reached.filter((column) => this.copies.has(column));
    const namesakes = reached.filter(
      (column) => this.originals.has(column) || names.has(squash(column.name)),
    );
    const encoded = reached.filter((column) => this.isEncoding(column));
    const spared = [namesakes, copies, encoded.slice(0, 1)].find(({ length }) => length > 0) ?? [];
    return reached.filter((column) => !spared.includes(column));
  }

  /** Made from the label alone, row by row, as 0 and 1 are from a flag. */
  private isEncoding(column: Column): boolean {
    return this.all
      .routeTo(column)
      .every(({ to, condition }) => !condition && this.catalog.edgesInto(to).length === 1);
  }

  /** `where label is not null`, in a table that carries the label, is how training rows are chosen. */
  private dropsUnlabelledRows({ from, to, condition }: Flow): boolean {
    return (
      condition !== null &&
      this.copies.has(from) &&
      keepsKnownOutcomes(condition) &&
      this.carriesLabel(to.asset)
    );
  }

  private carriesLabel({ columns }: Asset): boolean {
    return columns.some((column) => this.copies.has(column));
  }

  private spread(admits: (flow: Flow) => boolean): Spread {
    return new Spread(this.catalog, this.originals.keys(), admits);
  }
}

type Hop = Pick<Flow, 'from' | 'to'>;

/** The columns that have come to read the label since the baseline. An old leak explains no later change. */
export function rewritesThatLeak(hops: readonly Hop[], baseline: Catalog): ExplainedChange[] {
  const formerOf = createCounterpartFinder(baseline);
  const isNew = ({ from, to }: Hop): boolean => {
    const [source, reader] = [formerOf(from), formerOf(to)];
    return !source || !reader || !columnsBehind(baseline, reader).includes(source);
  };
  return hops.filter(isNew).map(({ to: { asset, name } }) => ({ asset, column: name, change: 'expression' }));
}

function keepsKnownOutcomes(condition: Term): boolean {
  const test = respell(condition);
  if (test.kind !== 'call') return false;
  const [operand] = test.args;
  return (
    test.name === 'in' || (test.name === 'not' && operand?.kind === 'call' && operand.name === 'is_null')
  );
}
