import { append, groupBy, isPresent, memoize, NONE, once } from '@/engine/base/collections';
import { assetOf, isColumn } from '@/engine/catalog/place';
import type { Catalog, Label, Vertex } from '@/engine/catalog/types';
import { type Category, type Form, isEvent } from '@/engine/policy/categories';
import type { Policy } from '@/engine/policy/policy';
import { categoriesOf } from '@/engine/policy/rules';
import { createClassifier } from '@/engine/privacy/classify';
import { describeEvidence } from '@/engine/privacy/evidence';
import { createTextTest, namesOfLabel } from '@/engine/privacy/places';
import { oncePerCatalog } from '@/engine/privacy/readers';
import { type RegisterEntry, registerOf } from '@/engine/privacy/register';

/** A place that holds the data of a rule, going by what the catalog says of it. */
export interface Holding {
  at: Vertex;
  /** Decides which expressions the data survives. Plain `user` where its kind is not known. */
  category: Category;
  form: Form;
  /** The label that the rule names, where that is why it counts. */
  label: Label | null;
  /** The label is on the whole table, so that to be in it counts too. */
  isOfTable?: boolean;
  /** Completes "by", as "its name" does. */
  evidence(): string;
}

/** Finds the places that hold what an entry of a rule's `data` names. */
export class Holdings {
  constructor(
    private readonly catalog: Catalog,
    private readonly policy: Policy,
  ) {}

  readonly of = memoize((entry: string): Holding[] => {
    const isWanted = createTextTest(entry);
    const labelled = [...this.labelled()].filter(([label]) => namesOfLabel(label).some(isWanted));
    return ([] as Holding[]).concat(
      ...categoriesOf(entry).map(this.ofCategory),
      ...labelled.map(([label, places]) => places.flatMap((at) => this.ofLabel(label, at))),
    );
  });

  /** The labels that are in use, each with the columns and whole assets that have it. */
  readonly labelled = once((): ReadonlyMap<Label, Vertex[]> => {
    const places = new Map<Label, Vertex[]>();
    for (const asset of this.catalog.assets.filter(({ presence }) => presence === 'live')) {
      for (const holder of [asset, ...(asset.container?.chain ?? NONE)])
        for (const label of holder.labels) append(places, label, asset);
      for (const column of asset.columns)
        for (const label of column.isUnselected ? NONE : column.labels) append(places, label, column);
    }
    return places;
  });

  private readonly register = once(() =>
    groupBy(
      registerOf(this.catalog, this.policy).filter(({ column }) => !column.isUnselected),
      ({ category }) => category,
    ),
  );

  private readonly ofCategory = memoize((category: Category): Holding[] =>
    isEvent(category) ? this.events(category) : (this.register().get(category) ?? []).map(registered),
  );

  /** Amounts and dates are in no register, and count only for a rule that names them. */
  private events(category: Category): Holding[] {
    const classifier = createClassifier(this.catalog, this.policy);
    return this.catalog.columns
      .map((at): Holding | null => {
        const found = at.asset.presence === 'live' ? classifier.classOf(at) : null;
        return found?.category === category
          ? { at, category, form: found.form, label: null, evidence: () => describeEvidence(found, at) }
          : null;
      })
      .filter(isPresent);
  }

  /** A table's label covers each of its columns. */
  private ofLabel(label: Label, place: Vertex): Holding[] {
    const classifier = createClassifier(this.catalog, this.policy);
    const asset = assetOf(place);
    const isTable = place === asset && asset.columns.length > 0;
    const evidence = (): string => `the ${label.kind} ${label.name}${isTable ? ' on its table' : ''}`;
    if (place === asset && !isTable) return [{ at: asset, category: 'user', form: 'plain', label, evidence }];
    const columns = isColumn(place) ? [place] : asset.columns.filter(({ isUnselected }) => !isUnselected);
    return columns.map((at) => {
      const found = classifier.classOf(at);
      const category = found && !isEvent(found.category) ? found.category : 'user';
      return { at, category, form: found?.form ?? 'plain', label, isOfTable: isTable, evidence };
    });
  }
}

function registered({ column, category, form, evidence }: RegisterEntry): Holding {
  const inSentence = (): string => evidence().replace(/^./, (first) => first.toLowerCase());
  return { at: column, category, form, label: null, evidence: inSentence };
}

export const holdingsOf = oncePerCatalog((catalog, policy) => new Holdings(catalog, policy));
