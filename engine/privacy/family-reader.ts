import type { Asset, Column, ColumnType, Label } from '@/engine/catalog/types';
import { contextOf, FAMILIES, type Family, type FamilyReading } from '@/engine/measure/columns/families';
import { memoize } from '@/engine/util/collections';
import { singular, squash, wordsOf } from '@/engine/util/words';
import type { Evidence } from './evidence';
import { createPhraseReader, isWeak, type Phrase } from './family-phrases';
import { isRecordNumber } from './identity-reader';
import type { Readers } from './readers';

export interface ColumnClass extends Evidence {
  family: Family;
  /** A wider form, such as a birth year or a region, which narrows the crowd less. */
  isCoarse: boolean;
}

const HUMAN = /gender|sex|ethnic|religion|marital|nationality|citizenship/i;
const UNFIT_TYPES: Partial<Record<ColumnType, (reading: FamilyReading) => boolean>> = {
  boolean: ({ family }) => family !== 'health' && family !== 'demographic',
  date: ({ family }) => family !== 'temporal' && family !== 'birth-date',
  // A numeric `handling_time` is a duration.
  number: ({ family, term }) => family === 'temporal' && term === 'time',
};

/** Reads the family that one column claims for itself. */
export class FamilyReader {
  private readonly phraseOf: (name: string) => Phrase;

  constructor(private readonly readers: Readers) {
    this.phraseOf = createPhraseReader((word) => readers.names.isPerson(word));
  }

  read(column: Column): ColumnClass | 'foreign' | null {
    const phrase = this.phraseOf(column.name);
    if (phrase === 'foreign') return phrase;
    const named = phrase && this.holds(phrase, column) ? phrase : this.readClinicalCode(column);
    const labelled = column.labels.length > 0 ? this.readLabels(column, named) : null;
    if (labelled || !named) return labelled;
    const basis = column.type === 'unknown' ? 'name' : 'type';
    return { family: named.family, isCoarse: named.isCoarse, basis, witness: column, label: null };
  }

  /** Whether the column claims a fact that only people have. A ticket has an age and a page a language. */
  isHuman(column: Column): boolean {
    const found = this.read(column);
    if (found === null || found === 'foreign') return false;
    if (found.family === 'birth-date') return !found.isCoarse || /birth|yob/i.test(column.name);
    return found.family === 'demographic' && (found.label !== null || HUMAN.test(column.name));
  }

  /** Whether a table is named after a family, as a list of postcodes or of diagnoses is. */
  namesAFamily(tableName: string): boolean {
    const phrase = this.phraseOf(tableName);
    return phrase !== null && phrase !== 'foreign' && !isWeak(phrase.family);
  }

  /** A drug or billing code among patients, as `ndc_code` and `ms_drg` are. */
  private readClinicalCode(column: Column): FamilyReading | null {
    const name = this.readers.nameOf(column);
    const isCode = name?.kind === 'health' && name.verdict === 'personal' && !isRecordNumber(column);
    return isCode ? { family: 'health', term: 'code', isCoarse: false } : null;
  }

  private readLabels(column: Column, named: FamilyReading | null): ColumnClass | null {
    for (const kind of ['term', 'tag'] as const) {
      for (const label of column.labels.filter((one) => one.kind === kind)) {
        const phrase = this.phraseOfLabel(label);
        if (!phrase || phrase === 'foreign' || (phrase.needs === 'patient' && !this.hasPatient(column.asset)))
          continue;
        // BI tools tag every date as Temporal, a date of birth too.
        if (named && isWeak(phrase.family) && !isWeak(named.family)) continue;
        const isCoarse = phrase.isCoarse || (named?.family === phrase.family && named.isCoarse);
        return { family: phrase.family, isCoarse, basis: kind, witness: column, label };
      }
    }
    return null;
  }

  private holds(phrase: Exclude<Phrase, 'foreign' | null>, { asset, type }: Column): boolean {
    if (UNFIT_TYPES[type]?.(phrase)) return false;
    if (phrase.needs === 'date') return type === 'date';
    if (phrase.needs === 'patient') return this.hasPatient(asset);
    if (phrase.needs === 'address') return this.hasAddress(asset);
    return phrase.needs === null || this.readers.names.tableOf(asset).subject === 'people';
  }

  private readonly hasPatient = memoize(
    ({ name, columns }: Asset): boolean =>
      contextOf([wordsOf(name).map(singular).join(' '), ...columns.map((column) => column.name)]).hasPatient,
  );

  private readonly hasAddress = memoize(
    (asset: Asset): boolean =>
      ['people', 'addresses'].includes(this.readers.names.tableOf(asset).subject ?? '') ||
      asset.columns.some(({ name }) => {
        const phrase = this.phraseOf(name);
        return phrase !== 'foreign' && phrase?.family === 'location' && phrase.needs === null;
      }),
  );

  private readonly phraseOfLabel = memoize((label: Label): Phrase => {
    const familyNamed = (name: string): Phrase => {
      const spelled = singular(squash(name.split(/[.:/]/).at(-1) ?? '').replace(/(data|information)$/, ''));
      const family = FAMILIES.find((one) => squash(one) === spelled);
      return family ? { family, term: spelled, isCoarse: false, needs: null } : null;
    };
    const own = familyNamed(label.name) ?? this.phraseOf(label.name.split(/[:/]/).at(-1) ?? '');
    return own ?? label.broader.map(familyNamed).find(Boolean) ?? null;
  });
}
