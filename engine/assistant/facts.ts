import { answerableOwners } from '@/engine/catalog/asset-summary';
import { isColumn, type Place } from '@/engine/catalog/place';
import type { Asset, Column } from '@/engine/catalog/types';
import { isHighRisk } from '@/engine/policy/categories';
import { createClassifier } from '@/engine/privacy/classify';
import type { ViewContext } from '@/engine/reports/views/view-context';
import { asToken, type Glossary } from './glossary';

// The allow-list of what a model may be told: ids from the glossary, numbers, and words of our own. No
// description, tag, owner's name or expression is here, since any of them can hold an instruction or a value.

const HOUR = 3_600_000;

export function factsAbout(context: ViewContext, glossary: Glossary, place: Place): object {
  const vertex = context.find(place);
  const id = glossary.idOf(place);
  if (!vertex) return { id, state: 'gone' };
  return { id, ...(isColumn(vertex) ? columnFacts(context, vertex) : assetFacts(vertex)) };
}

function assetFacts(asset: Asset): object {
  const { kind, platform, presence, usage, lastChange, deprecation } = asset;
  return {
    kind,
    platform: asToken(platform) ?? 'other',
    hasOwner: answerableOwners(asset).length > 0,
    ...(presence !== 'live' && { state: presence === 'absent' ? 'not in the catalog' : 'gone' }),
    ...(deprecation && { isDeprecated: true }),
    ...(usage !== null && { recentUses: usage }),
    ...(lastChange?.observedAt && {
      hoursSinceChange: Math.round((lastChange.observedAt - lastChange.at) / HOUR),
    }),
  };
}

function columnFacts({ catalog, policy, labels }: ViewContext, column: Column): object {
  const classifier = createClassifier(catalog, policy);
  const held = classifier.classOf(column);
  const holds =
    classifier.traitOf(column)?.family ?? classifier.identityOf(column) ?? (held && 'personal data');
  if (!holds) return { type: column.type };
  return {
    type: column.type,
    holds,
    ...(held && isHighRisk(held.category) && { isHighRisk: true }),
    hasPrivacyLabel: labels.read(column.labels) !== null,
  };
}

/** The start of a list, with its true length. */
export function sample<Item, Shown>(
  items: readonly Item[],
  most: number,
  show: (item: Item) => Shown,
): { count: number; first: Shown[] } {
  return { count: items.length, first: items.slice(0, most).map(show) };
}
