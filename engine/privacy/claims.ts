import { memoize } from '@/engine/base/collections';
import { singular, squash } from '@/engine/base/words';
import { lookupOf } from '@/engine/catalog/column-lookup';
import { dateShardsOf } from '@/engine/catalog/date-shards';
import { assetsCalled } from '@/engine/catalog/graph/resolve-asset';
import type { Catalog, Column, Label } from '@/engine/catalog/types';
import { CATEGORIES, CATEGORY_KEYS, type Category, type Family, isEvent } from '@/engine/policy/categories';
import type { Policy } from '@/engine/policy/policy';
import type { ColumnClass } from './column-class';
import { openingPhraseOf } from './description-reader';
import type { NameReading } from './names/name-reader';
import type { Phrase } from './names/phrase-parser';
import type { Readers } from './readers';

/** `foreign` is a fact about something else, and `declined` is a person's word that it is not personal. */
export type Claim = ColumnClass | 'foreign' | 'declined' | null;

export type Correction = Policy['pii']['classes'][number];
type LabelPhrase = Pick<Phrase, 'category' | 'form'> & Partial<Phrase> & { family?: Family };

/** The last key of a path into JSON, as operators and functions write it. */
const JSON_KEY = /^(?=.*(?:->|json|get_path))(?!(?:count|length)\b).*'\$?\.?([\w.]+)'[^']*$/i;

/** What a label stands for when it is named after a whole family. */
const OF_FAMILY: Record<Family, Category> = {
  location: 'user.location',
  'birth-date': 'user.demographic.date_of_birth',
  demographic: 'user.demographic',
  occupation: 'user.job_title',
  health: 'user.health_and_medical',
  financial: 'user.payment',
  device: 'user.device',
  temporal: 'user.behavior',
};

/** Reads the class that one column claims for itself: by the policy, a label, its name or its description. */
export class ClaimReader {
  private readonly corrections: ReadonlyMap<Column, Correction>;

  constructor(
    private readonly catalog: Catalog,
    private readonly readers: Readers,
    policy: Policy['pii'],
  ) {
    this.corrections = correctionsIn(catalog, policy);
  }

  read(column: Column): Claim {
    const correction = this.corrections.size > 0 ? this.corrections.get(column) : undefined;
    const name = this.readers.nameOf(column);
    if (correction) {
      const { category, form } = correction;
      return category === 'none'
        ? 'declined'
        : { category, form, kind: name?.kind, basis: 'policy', witness: column, label: null };
    }
    const named =
      name &&
      claimOf(
        name,
        column,
        column.type === 'unknown' || name.category === 'user.unique_id' ? 'name' : 'type',
      );
    const own = named ?? (name ? null : (this.described(column) ?? this.extracted(column)));
    const labelled = column.labels.length > 0 ? this.labelled(column, own, name) : null;
    return labelled ?? own ?? (name?.verdict === 'foreign' ? 'foreign' : null);
  }

  /** Only where the name says nothing, as `attr_7` and `code` do. */
  private described(column: Column): ColumnClass | null {
    const { description, asset, type } = column;
    if (
      !description ||
      type === 'boolean' ||
      !this.readers.names.tableOf(asset).hasPerson ||
      (this.readers.isReadable(column) && !this.readers.names.tableOf(asset).parser.isGeneric(column.name))
    )
      return null;
    const phrase = openingPhraseOf(description);
    const reading = phrase === null ? null : this.readers.names.readIn(asset, phrase);
    return reading && !isEvent(reading.category) ? claimOf(reading, column, 'description') : null;
  }

  /** `payload->>'email'` is named by its key, whatever the column is called. */
  private extracted(column: Column): ColumnClass | null {
    const [edge, second] = this.catalog.edgesInto(column);
    const key = !second && edge?.kind === 'transform' && JSON_KEY.exec(edge.expression ?? '')?.[1];
    const reading = key ? this.readers.names.readIn(column.asset, key) : null;
    return reading && !isEvent(reading.category) ? claimOf(reading, column, 'key') : null;
  }

  private labelled(column: Column, named: ColumnClass | null, name: NameReading | null): ColumnClass | null {
    const { names, labels } = this.readers;
    const ordered = column.labels.toSorted((a, b) => Number(b.kind === 'term') - Number(a.kind === 'term'));
    const by = (label: Label, found: Pick<ColumnClass, 'category' | 'form'>): ColumnClass => ({
      ...{ category: found.category, form: found.form, kind: name?.kind ?? names.tableOf(column.asset).kind },
      ...{ isOfStaff: name?.isOfStaff, basis: label.kind, witness: column, label },
    });
    for (const label of ordered) {
      const phrase = this.phraseOf(label);
      if (!phrase || (phrase.need === 'patient' && !names.tableOf(column.asset).hasPatient)) continue;
      const { role, family } = CATEGORIES[phrase.category];
      // BI tools tag every date as Temporal, a date of birth too.
      if (
        isEvent(phrase.category) &&
        named &&
        !isEvent(named.category) &&
        CATEGORIES[named.category].family !== family
      )
        continue;
      if (
        family === undefined
          ? labels.meaningOf(label) !== 'personal' || role === 'key'
          : name?.verdict === 'foreign'
      )
        continue;
      const isSame =
        named &&
        (named.category === phrase.category ||
          (phrase.family && CATEGORIES[named.category].family === phrase.family));
      return by(label, isSame ? named : phrase);
    }
    // A label such as PII says that it is personal, and leaves it to the name to say how.
    const general = ordered.find((label) => labels.meaningOf(label) === 'personal');
    if (!general || (named && named.category !== 'user.content')) return null;
    return by(
      general,
      name && name.verdict !== 'foreign' && name.verdict !== 'out-of-context'
        ? name
        : { category: 'user', form: 'plain' },
    );
  }

  private readonly phraseOf = memoize((label: Label): LabelPhrase | null => {
    const own = label.name.split(/[:/]/).at(-1) ?? '';
    const category = CATEGORY_KEYS.find((key) => key === own && key !== 'user');
    if (category) return { category, form: 'plain' };
    const familyNamed = (name: string): LabelPhrase | null => {
      const spelled = singular(squash(name.split(/[.:/]/).at(-1) ?? '').replace(/(data|information)$/, ''));
      const [family, found] = Object.entries(OF_FAMILY).find(([one]) => squash(one) === spelled) ?? [];
      return found ? { category: found, form: 'plain', family: family as Family } : null;
    };
    const phrase = this.readers.names.parse(own);
    return (
      familyNamed(label.name) ??
      (phrase?.holder === 'thing' ? null : phrase) ??
      label.broader.map(familyNamed).find(Boolean) ??
      null
    );
  });
}

/** What the policy says of single columns. */
export function correctionsIn(catalog: Catalog, { classes }: Policy['pii']): Map<Column, Correction> {
  const corrections = new Map<Column, Correction>();
  for (const correction of classes) {
    const column = correctedColumn(catalog, correction);
    if (!column) continue;
    // What is said of one date shard holds for tomorrow's too.
    const shards = dateShardsOf(catalog).ofUrn(column.asset.urn) ?? [column.asset];
    for (const { columns } of shards)
      corrections.set(columns.find(({ name }) => name === column.name) ?? column, correction);
  }
  return corrections;
}

/** The column that an entry of `pii.classes` names, if this catalog has it. */
export function correctedColumn(
  catalog: Catalog,
  { asset, column }: Pick<Correction, 'asset' | 'column'>,
): Column | undefined {
  const [found, second] = assetsCalled(catalog, asset);
  return found && !second ? lookupOf(found).find(column) : undefined;
}

function claimOf(reading: NameReading, witness: Column, basis: ColumnClass['basis']): ColumnClass | null {
  const { category, form, kind, isOfStaff, verdict } = reading;
  return verdict === 'fits' || verdict === 'awaits-person'
    ? { category, form, kind, isOfStaff, basis, witness, label: null }
    : null;
}
