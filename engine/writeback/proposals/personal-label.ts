import { compareText, groupBy, memoizeWeakly, uniqueBy } from '@/engine/base/collections';
import { capitalize } from '@/engine/base/prose';
import { indexOfPhrase, wordSet, wordsOf } from '@/engine/base/words';
import { encodePart, entityTypeOf, idOf } from '@/engine/catalog/aspects/urn';
import type { Catalog, Label } from '@/engine/catalog/types';
import type { LabelChoice } from '@/engine/findings/fix';
import type { Roster } from '@/engine/findings/roster';
import type { Policy } from '@/engine/policy/policy';

/** Words that leave a label general: `PII_Data` and `contains_pii` are, `pii_email` is not. */
const FILLERS = wordSet(
  'category classification classified column contains data field has info information is sensitive true yes',
);

const labelsUsedIn = memoizeWeakly(({ columns, assets }: Catalog) => {
  const byUrn = (bearers: readonly { labels: readonly Label[] }[]): Map<string, Label[]> =>
    groupBy(
      bearers.filter(({ labels }) => labels.length > 0).flatMap(({ labels }) => labels),
      ({ urn }) => urn,
    );
  return { onColumns: byUrn(columns), onAssets: byUrn(assets) };
});

/** Every label that the catalog uses or defines, those on the most columns first. */
export function knownLabels(catalog: Catalog, roster: Roster): Label[] {
  const { onColumns, onAssets } = labelsUsedIn(catalog);
  const uses = (where: typeof onColumns, { urn }: Label): number => where.get(urn)?.length ?? 0;
  return uniqueBy([...onColumns.values(), ...onAssets.values(), roster.labels].flat(), ({ urn }) => urn).sort(
    (a, b) =>
      uses(onColumns, b) - uses(onColumns, a) ||
      uses(onAssets, b) - uses(onAssets, a) ||
      compareText(a.urn, b.urn),
  );
}

/** The organisation's own general label for personal data, or else a tag to create. */
export function personalLabel(catalog: Catalog, roster: Roster, policy: Policy['pii']): LabelChoice {
  const known = knownLabels(catalog, roster);
  const chosen = policy.labelToAdd;
  if (chosen) {
    const label = known.find(
      ({ urn, name }) => urn === chosen || name.toLowerCase() === chosen.toLowerCase(),
    );
    return label ?? (entityTypeOf(chosen) ? { urn: chosen, name: idOf(chosen) } : newTag(chosen));
  }
  // The policy's order decides between meanings, so that an email address is not called HIPAA where PII exists.
  const phrases = policy.labels.map(wordsOf);
  const general = phrases.flatMap((phrase) => known.filter(({ name }) => saysOnly(wordsOf(name), phrase)));
  const [first = 'PII'] = policy.labels;
  return (
    general.find(({ urn }) => labelsUsedIn(catalog).onColumns.has(urn)) ??
    general[0] ??
    newTag(first.length <= 4 ? first.toUpperCase() : capitalize(first))
  );
}

function saysOnly(words: string[], phrase: string[]): boolean {
  const at = indexOfPhrase(words, phrase);
  return at !== -1 && words.toSpliced(at, phrase.length).every((word) => FILLERS.has(word));
}

export function newTag(name: string): LabelChoice {
  return { urn: `urn:li:tag:${encodePart(name)}`, name };
}
