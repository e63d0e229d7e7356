import { isPresent, memoize, NONE, unique } from '@/engine/base/collections';
import { unitOf } from '@/engine/base/duration';
import { singular, squash, wordsOf } from '@/engine/base/words';
import { entriesOf } from '@/engine/catalog/column-references';
import type { Asset, Described } from '@/engine/catalog/types';
import type { DeclaredPlace } from '@/engine/policy/places';
import type { Policy } from '@/engine/policy/policy';
import { parseRetention, type Retention } from '@/engine/policy/retention';
import { isCloudRegion, isKnownRegion } from './regions';

export interface Stated<Value> {
  value: Value;
  /** Completes "according to", as "its property region" does. */
  source: string;
}

interface Property {
  name: string;
  values: readonly string[];
  isStructured: boolean;
}

/** The values of one property that say something, or none. */
type Reader<Value> = (property: Property) => readonly Value[];

const SNOWFLAKE_LINK = /^https:\/\/app\.snowflake\.com\/([\w.-]+)\//;

/** An asset's region, purpose and retention: from its own properties, else its containers', else the policy's map. */
export class PlaceFacts {
  private readonly readRegion: Reader<string>;
  private readonly readPurpose: Reader<string>;
  private readonly readRetention: Reader<Retention>;

  constructor(
    { regionProperties, purposeProperties, retentionProperties }: Policy['places'],
    private readonly declaredFor: (asset: Asset) => readonly DeclaredPlace[],
  ) {
    const [isRegion, isPurpose] = [createNameTest(regionProperties), createNameTest(purposeProperties)];
    this.readRegion = ({ name, values }) => {
      if (isRegion(name)) return values.flatMap(entriesOf);
      // BigQuery's word for a region, and Hive's for a folder.
      return name === 'location' ? values.filter(isKnownRegion) : NONE;
    };
    this.readPurpose = ({ name, values }) => (isPurpose(name) ? values.flatMap(entriesOf) : NONE);
    this.readRetention = createRetentionReader(retentionProperties);
  }

  /** Several, for an asset that is replicated. */
  readonly regionsOf = memoize(
    (asset: Asset): Stated<string[]> | null =>
      this.find(asset, this.readRegion, ({ region }) => entriesOf(region)) ?? regionInLink(asset),
  );

  readonly purposesOf = memoize((asset: Asset): Stated<string[]> | null =>
    this.find(asset, this.readPurpose, ({ purpose }) => entriesOf(purpose)),
  );

  /** The longest, where several are stated. */
  readonly retentionOf = memoize((asset: Asset): Stated<Retention> | null => {
    const stated = this.find(asset, this.readRetention, ({ retention = '' }) =>
      [parseRetention(retention)].filter(isPresent),
    );
    return stated && { ...stated, value: stated.value.reduce((a, b) => (b.days > a.days ? b : a)) };
  });

  private find<Value>(
    asset: Asset,
    read: Reader<Value>,
    readDeclared: (place: DeclaredPlace) => Value[],
  ): Stated<Value[]> | null {
    for (const holder of [asset, ...(asset.container?.chain ?? NONE)]) {
      const telling = propertiesOf(holder).filter((property) => read(property).length > 0);
      if (!telling[0]) continue;
      const { name } = telling[0];
      const source = holder === asset ? `its property ${name}` : `the property ${name} of ${holder.name}`;
      return { value: unique(telling.flatMap(read)), source };
    }
    const value = this.declaredFor(asset)
      .map(readDeclared)
      .find(({ length }) => length > 0);
    return value ? { value, source: 'the policy' } : null;
  }
}

function propertiesOf({ properties, customPropertySets }: Described): Property[] {
  const all = properties.map(
    ({ name, values, text }): Property => ({
      name,
      values: values.some((value) => String(value).startsWith('urn:')) ? [text] : values.map(String),
      isStructured: true,
    }),
  );
  for (const set of customPropertySets) {
    for (const name in set) {
      const value = set[name];
      if (typeof value === 'string' || typeof value === 'number')
        all.push({ name, values: [String(value)], isStructured: false });
    }
  }
  return all;
}

/** A structured property without a display name has a qualified one, such as `io.acryl.privacy.retentionTime`. */
function createNameTest(phrases: readonly string[]): (name: string) => boolean {
  const wanted = new Set(phrases.map(squash));
  return memoize(
    (name: string) => wanted.has(squash(name)) || wanted.has(squash(name.slice(name.lastIndexOf('.') + 1))),
  );
}

function createRetentionReader(phrases: readonly string[]): Reader<Retention> {
  const isListed = createNameTest(phrases);
  const readName = memoize((name: string): { unit: string | undefined } | null => {
    const last = wordsOf(name).at(-1) ?? '';
    const unit = last.length > 2 && unitOf(last) !== undefined ? singular(last) : undefined;
    const stem =
      unit && name.slice(0, name.toLowerCase().lastIndexOf(last)).replace(/[\W_]+(in[\W_]+)?$/i, '');
    return isListed(name) || (stem && isListed(stem)) ? { unit } : null;
  });
  return ({ name, values, isStructured }) => {
    const named = readName(name);
    if (!named) return NONE;
    // DataHub's own example counts days. Snowflake's bare RETENTION_TIME is for time travel, and deletes nothing.
    const unit = named.unit ?? (isStructured ? 'day' : undefined);
    const withUnit = (value: string): string =>
      unit && /^\d+(\.\d+)?$/.test(value)
        ? `${Number(value)} ${unit}${Number(value) === 1 ? '' : 's'}`
        : value;
    return values.map((value) => parseRetention(withUnit(value.trim()))).filter(isPresent);
  };
}

/** The link has the organisation's name in that place, for an account that is known by name. */
function regionInLink(asset: Asset): Stated<string[]> | null {
  const region = [asset, ...(asset.container?.chain ?? NONE)]
    .map(({ externalUrl }) => SNOWFLAKE_LINK.exec(externalUrl ?? '')?.[1])
    .find((part) => part !== undefined && isCloudRegion(part));
  return region === undefined ? null : { value: [region], source: 'its link to Snowflake' };
}
