import { isPresent } from '@/engine/base/collections';
import { digestOf } from '@/engine/base/digest';
import { entityTypeOf } from '@/engine/catalog/aspects/urn';
import { placeKey } from '@/engine/catalog/place';
import {
  type Change,
  describeChange,
  describeChanges,
  type Fact,
  isMet,
  keyOf,
  kindOf,
  obstacleTo,
  stateOf,
  urnsToRead,
} from '@/engine/writeback/change';
import { type Destination, isLive } from '@/engine/writeback/entity-view';
import { fieldsAt, urnsOfSpots } from '@/engine/writeback/label-spots';
import type { Target } from './proposal';
import type { Step } from './step';

/** A step, set against the catalog as it is now. */
export interface PreviewedStep extends Pick<Step, 'role' | 'isTicked' | 'group'> {
  /** The same across previews. */
  key: string;
  /** Changes whenever what it would write, or what it would write over, does. */
  digest: string;
  action: string;
  subject: string;
  /** As a `placeKey`. */
  place: string | null;
  column: string | null;
  before: string[];
  after: string[];
  /** The body of an incident or a document. */
  text: string | null;
  isAlreadySo: boolean;
  /** Why it cannot be written. */
  obstacle: string | null;
  /** What DataHub says that the token's user lacks for it. It may be wrong, so this only warns. */
  missingPrivileges: string[];
  /** The definitions that it would create first. */
  creates: string[];
  changes: Change[];
}

export function urnsToPreview(step: Step): string[] {
  const { change, alongside = [], target, fallback } = step;
  return [
    ...urnsToRead(change),
    ...(target ? urnsOfSpots([target.asset, ...target.aliases], target.path) : []),
    ...(fallback ? [fallback.asset, ...fallback.aliases] : []),
    ...definitionsFor(step).map(({ entity }) => entity),
    ...[change, ...alongside].map(({ fact }) => kindOf(fact).reference?.(fact)).filter(isPresent),
  ];
}

function definitionsFor({ needs, alsoNeeds = [] }: Step): Fact[] {
  return needs ? [needs, ...alsoNeeds] : alsoNeeds;
}

export function previewStep(
  proposed: Step,
  destination: Destination,
): Omit<PreviewedStep, 'missingPrivileges'> {
  const step = withAcceptedTarget(proposed, destination);
  const { view } = destination;
  const { change: planned, target, role, isTicked, group } = step;
  const all = [planned, ...(step.alongside ?? [])];
  const aims = all.map((change) => aim({ ...step, change }, destination));
  const aimed =
    aims.find((one) => typeof one === 'string') ?? aims.filter((one) => typeof one !== 'string').flat();
  const changes = typeof aimed === 'string' ? [] : aimed;
  const { neighbours: before } = stateOf(((planned.want && changes[0]) || planned).fact, view);
  const isAlreadySo = typeof aimed !== 'string' && changes.every((change) => isMet(change, view));
  const states = all.map(({ fact }) => stateOf(fact, view));
  const entries = states.map(({ entry }) => entry);
  const displaced = states.flatMap(({ displaces = [] }) => displaces);
  const changed = planned.want
    ? [
        ...before.filter((other) => !displaced.includes(other)),
        ...entries.filter((entry) => !before.includes(entry)),
      ]
    : before.filter((other) => !entries.includes(other));
  const creations = (changes.length > 0 && !isAlreadySo ? definitionsFor(step) : [])
    .map((fact): Change => ({ fact, want: true, subject: 'The catalog' }))
    .filter((definition) => !isMet(definition, view));
  return {
    ...{ role, isTicked, group, before, isAlreadySo },
    key: digestOf(`${planned.want}${keyOf(planned)}`).slice(0, 16),
    // A definition stays out of it: whoever creates it first, the step does the same.
    digest: digestOf(JSON.stringify([planned, aimed, before.toSorted()])).slice(0, 16),
    action: describeChanges(all),
    subject: planned.subject,
    column: target?.column ?? null,
    place: target && placeKey(target),
    after: isAlreadySo || changes.length === 0 ? before : changed,
    text: kindOf(planned.fact).body?.(planned.fact) ?? null,
    obstacle: typeof aimed === 'string' ? aimed : null,
    creates: creations.map(describeChange),
    changes: [...creations, ...changes],
  };
}

function withAcceptedTarget(step: Step, destination: Destination): Step {
  const { change, fallback: target } = step;
  if (!target || !kindOf(change.fact).refusal?.(change.fact, destination)) return step;
  const fact = { ...change.fact, asset: target.asset };
  return { ...step, target, change: { ...change, fact, subject: target.title } };
}

/** The writes that carry out a step, or why there can be none. */
function aim(step: Step, destination: Destination): Change[] | string {
  const { change, target, nextEntity } = step;
  const { view, isStrict } = destination;
  const { fact } = change;
  if (!target) return [change];
  const kind = kindOf(fact);
  const refusal = kind.refusal?.(fact, destination);
  if (refusal) return refusal;
  const urns = [target.asset, ...target.aliases];
  const live = urns.filter((urn) => isLive(view, urn));
  const [first, ...others] = live;
  if (!first) return 'The catalog no longer holds this asset.';
  const placed = kind.place?.(fact, change.want, { urns: [first, ...others], nextEntity }, view);
  if (placed) return typeof placed === 'string' ? placed : placed.map((one) => ({ ...change, fact: one }));

  const reference = kind.reference?.(fact);
  if (isStrict && reference && !isLive(view, reference))
    return `DataHub has no ${entityTypeOf(reference) === 'glossaryTerm' ? 'term' : 'user or group'} ${reference}.`;
  // The others have entities of their own, and what they need comes with the same approval.
  if (!kind.editsAnAsset) return [change];
  const obstacle = obstacleTo(change, view);
  if (obstacle) return obstacle;

  const spot = target.path === null ? { entity: first, path: null } : columnSpot(target, live, destination);
  if (!spot) return 'No schema in the catalog lists this column.';
  const moved = {
    ...fact,
    entity: spot.entity,
    ...('aliases' in fact && { aliases: urns.filter((urn) => urn !== spot.entity) }),
    ...('path' in fact && { path: spot.path }),
  };
  return [{ ...change, fact: moved }];
}

/** The asset's own URN if its schema lists the column, or else an alias, with the path as that schema spells it. */
function columnSpot(
  { path }: Target,
  urns: readonly string[],
  { view, isStrict }: Destination,
): { entity: string; path: string | null } | undefined {
  const listed = urns.flatMap((entity) =>
    fieldsAt(view.get(entity)?.schemaMetadata?.fields, path ?? '').map(({ fieldPath }) => ({
      entity,
      path: fieldPath,
    })),
  );
  const schemaless = isStrict ? undefined : urns.find((urn) => !view.get(urn)?.schemaMetadata);
  return listed[0] ?? (schemaless === undefined ? undefined : { entity: schemaless, path });
}
