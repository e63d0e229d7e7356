import { memoize } from '@/engine/base/collections';
import { parseCadence, parseDuration, unitOf } from '@/engine/base/duration';
import { truncate } from '@/engine/base/prose';
import { indexOfPhrase, wordSet, wordsOf } from '@/engine/base/words';
import { idOf } from '@/engine/catalog/aspects/urn';
import { createTierReader } from '@/engine/catalog/tiers';
import type { Asset } from '@/engine/catalog/types';
import type { Policy } from '@/engine/policy/policy';

export interface Sla {
  /** How old the data may get, in milliseconds. */
  limit: number;
  /** Where it comes from, as a clause: "its Data Freshness SLA is “Daily”". */
  basis: string;
  /** A tier's default or dbt's warning, rather than something that was promised. */
  isAdvisory: boolean;
}

/** Strictest first, and empty where none applies. `unreadable` is one that is stated in words that give no duration. */
export type Slas = Sla[] | 'unreadable';

const DBT_THRESHOLD = /^freshness_(warn|error)_after$/;
const NEVER_DUE = /^(static|never|none|n\/?a|ad\W?hoc|on\W?demand|manual|one\W?(off|time)|archived?)$/i;
const FILLERS = wordSet(`
  data dataset table refresh update load delivery expected required requirement target
  max maximum age limit threshold window in sla slo
`);

export function createSlaReader({ freshness, tiers }: Policy): (asset: Asset) => Slas {
  const realTime = parseDuration(freshness.realTime) ?? 0;
  const limitOf = memoize((text: string) => parseCadence(text, realTime));
  const namesSla = memoize(createNameTest(freshness.properties));
  const holdsSla = memoize((name: string) => DBT_THRESHOLD.test(name) || namesSla(name));
  const tierOf = createTierReader(tiers);

  const read = (name: string, text: string, key = name): Sla | null => {
    // A bare number takes its unit from the name, as in `sla_hours`.
    const unit = /^[\d.]+$/.test(text) ? wordsOf(`${name} ${key}`).findLast(unitOf) : undefined;
    const limit = limitOf(unit ? `${text} ${unit}` : text);
    const level = DBT_THRESHOLD.exec(name)?.[1];
    const basis = level
      ? `its dbt freshness check ${level === 'warn' ? 'warns' : 'fails'} after ${text}`
      : `its ${name} is “${truncate(text, 60)}”`;
    return limit === null ? null : { limit, basis, isAdvisory: level === 'warn' };
  };

  return (asset) => {
    const statements = [
      ...asset.properties
        .filter(({ name, urn }) => namesSla(name) || namesSla(idOf(urn)))
        .flatMap(({ name, urn, values }) => values.map((value) => ({ name, key: idOf(urn), value }))),
      ...asset.customPropertySets.flatMap((set) =>
        Object.keys(set)
          .filter((name) => holdsSla(name) && set[name])
          .map((name) => ({ name, key: name, value: set[name] })),
      ),
    ].map((statement) => ({ ...statement, text: String(statement.value).trim() }));

    const stated = statements.flatMap(({ name, text, key }) => read(name, text, key) ?? []);
    if (stated.length > 0) return stated.sort((a, b) => a.limit - b.limit);
    if (statements.length > 0)
      return statements.every(({ text }) => NEVER_DUE.test(text)) ? [] : 'unreadable';

    const tier = tiers[tierOf(asset)];
    const limit = tier?.freshness === undefined ? null : limitOf(tier.freshness);
    // A seed changes when somebody edits its file.
    if (!tier || limit === null || asset.customProperties.materialization === 'seed') return [];
    return [{ limit, basis: `the policy's default for ${tier.name} is ${tier.freshness}`, isAdvisory: true }];
  };
}

/** A single word must be all that the name says: "Support SLA" and "Freshness score" are something else. */
function createNameTest(names: readonly string[]): (name: string) => boolean {
  const phrases = names.map(wordsOf);
  return (name) => {
    const words = wordsOf(name.slice(name.lastIndexOf('.') + 1));
    return phrases.some(
      (phrase) =>
        indexOfPhrase(words, phrase) !== -1 &&
        (phrase.length > 1 || words.every((word) => word === phrase[0] || FILLERS.has(word) || unitOf(word))),
    );
  };
}
