import { append, memoizeWeakly, unique } from '@/engine/base/collections';
import { dialectOf } from '@/engine/sql/dialects';
import { encodePart, factsOf } from './aspects/urn';
import type { Asset } from './types';

/** Where a script runs, which is what its partial names are relative to. */
export interface ScriptContext {
  /** The dataset that it builds, or one that it touches. */
  home: Asset | undefined;
  platform: string | undefined;
  neighbours: ReadonlySet<Asset>;
  /** The database and schema that the script has chosen with USE. */
  namespace?: readonly string[];
}

const MAX_NAME_PARTS = 3;

/** Matches the table names in SQL to assets. */
export class TableFinder {
  private readonly byLastPart = new Map<string, Asset[]>();

  constructor(
    assets: readonly Asset[],
    private readonly assetFor: (urn: string) => Asset | undefined,
  ) {
    for (const asset of assets) if (asset.kind === 'dataset') this.index(asset);
  }

  /** Undefined when several assets fit. A table that the catalog lacks becomes an absent asset, if it can be placed. */
  find(written: readonly string[], scriptContext: ScriptContext): Asset | undefined {
    const [match, other] = this.candidates(written, scriptContext);
    if (match) return other ? undefined : match;
    return this.addAbsent(written, scriptContext);
  }

  /** For a name that has no candidates. */
  addAbsent(written: readonly string[], { home, platform }: ScriptContext): Asset | undefined {
    const name = spellingsOf(written, platform).at(-1) ?? '';
    const isAtHome = home && platformsOf(home).some((own) => own === platform || own === 'dbt');
    if (!platform || (!isAtHome && written.length < MAX_NAME_PARTS)) return undefined;
    const fullName = encodePart(isAtHome ? complete(name, namesOf(home)[0] ?? '') : name);
    const absent = this.assetFor(
      `urn:li:dataset:(urn:li:dataPlatform:${platform},${fullName},${home?.environment ?? 'PROD'})`,
    );
    if (absent) this.index(absent);
    return absent;
  }

  /** The assets of the catalog that a name may mean. */
  candidates(written: readonly string[], { home, platform, neighbours, namespace }: ScriptContext): Asset[] {
    const isNear = (asset: Asset): boolean =>
      asset.environment === (home?.environment ?? asset.environment) &&
      platformsOf(asset).some((own) => own === platform || own === 'dbt');
    const isChosen = (own: string): boolean =>
      namespace
        ?.slice(0, MAX_NAME_PARTS - written.length)
        .every((part) => own.split('.').slice(0, -written.length).includes(part)) ?? false;

    for (const name of spellingsOf(written, platform)) {
      const namesakes = this.endingIn(lastPartOf(name));
      const isFit = (asset: Asset): boolean => namesOf(asset).some((own) => endAlike(own, name));
      const declared = namesakes.filter((asset) => neighbours.has(asset) && isFit(asset));
      // The usual case, in which the names of the others need not be read.
      if (declared.length === 1 && !namespace) return declared;
      const fits = namesakes.filter(isFit);
      const chosen = namespace && fits.filter((asset) => isNear(asset) && namesOf(asset).some(isChosen));
      if (chosen?.length === 1) return chosen;
      if (declared.length === 1) return declared;
      const matches = declared.length > 0 ? declared : fits.filter(isNear);
      if (matches.length === 0) continue;
      const completed = complete(name, home ? (namesOf(home)[0] ?? '') : '');
      const narrowed = [
        matches,
        matches.filter((asset) => namesOf(asset).includes(completed)),
        matches.filter((asset) => namesOf(asset).includes(name)),
        matches.filter(({ presence }) => presence === 'live'),
        matches.filter(isNear),
      ].find((tier) => tier.length === 1);
      // A bare name means the script's own schema, unless the catalog says that it reads another.
      const [match] = narrowed ?? [];
      const isPlaced =
        match &&
        (neighbours.has(match) ||
          name.includes('.') ||
          !home ||
          namesOf(match).some((own) => endAlike(own, completed)));
      if (isPlaced || !narrowed) return narrowed ?? matches;
    }
    return [];
  }

  /** Every dataset whose name ends in this part. */
  endingIn(part: string): readonly Asset[] {
    return this.byLastPart.get(part) ?? [];
  }

  private index(asset: Asset): void {
    for (const part of unique(namesOf(asset).map(lastPartOf))) {
      if (!this.byLastPart.get(part)?.includes(asset)) append(this.byLastPart, part, asset);
    }
  }
}

// An asset that a rescan keeps is the same object, and its URNs are not taken apart again.
const namesOf = memoizeWeakly((asset: Asset) =>
  [asset.urn, ...asset.aliases].map((urn) => factsOf(urn).name.toLowerCase()),
);
const platformsOf = memoizeWeakly((asset: Asset) =>
  [asset.urn, ...asset.aliases].map((urn) => factsOf(urn).platform),
);

/** BigQuery's shards and wildcards are one dataset in DataHub. */
function spellingsOf(written: readonly string[], platform: string | undefined): string[] {
  const name = written.join('.').toLowerCase();
  const { shardSuffix } = dialectOf(platform).names;
  return shardSuffix ? unique([name, name.replace(shardSuffix, '')]) : [name];
}

function lastPartOf(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}

/** A URN may add a platform instance in front, and SQL may add a database that the URN leaves out. */
function endAlike(own: string, written: string): boolean {
  if (own.length === written.length) return own === written;
  const [long, short] = own.length > written.length ? [own, written] : [written, own];
  return long[long.length - short.length - 1] === '.' && long.endsWith(short);
}

/** Fills in the front of a partial name from the name of the table being built. */
function complete(name: string, homeName: string): string {
  return [...homeName.split('.').slice(0, -name.split('.').length), name].join('.');
}
