import { isPresent, unique } from '@/engine/base/collections';
import { digestOf } from '@/engine/base/digest';
import { entityTypeOf } from '@/engine/catalog/aspects/urn';
import { placeKey } from '@/engine/catalog/place';
import {
  type Change,
  describeChange,
  describeChanges,
  type Fact,
  type FactOf,
  isTag,
  keyOf,
} from '@/engine/writeback/change';
import { isMlEntity } from '@/engine/writeback/entity-types';
import { type EntityView, isLive } from '@/engine/writeback/entity-view';
import { fieldsAt, labelSpots, urnsOfSpots } from '@/engine/writeback/label-spots';
import { isMet, obstacleTo, stateOf, urnsToRead } from '@/engine/writeback/state';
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
  /** The definitions that it would create first. */
  creates: string[];
  changes: Change[];
}

export interface Destination {
  view: EntityView;
  /** DataHub refuses a column, a term or an owner that it does not hold. A local catalog takes them. */
  isStrict: boolean;
  takesMlIncidents: boolean;
}

export function urnsToPreview(step: Step): string[] {
  const { change, alongside = [], target, fallback } = step;
  return [
    ...urnsToRead(change),
    ...(target ? urnsOfSpots([target.asset, ...target.aliases], target.path) : []),
    ...(fallback ? [fallback.asset, ...fallback.aliases] : []),
    ...definitionsFor(step).map(({ entity }) => entity),
    ...[change, ...alongside].map(({ fact }) => referenceOf(fact)).filter(isPresent),
  ];
}

function definitionsFor({ needs, alsoNeeds = [] }: Step): Fact[] {
  return needs ? [needs, ...alsoNeeds] : alsoNeeds;
}

export function previewStep(proposed: Step, destination: Destination): PreviewedStep {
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
    text: planned.fact.kind === 'incident' || planned.fact.kind === 'document' ? planned.fact.text : null,
    obstacle: typeof aimed === 'string' ? aimed : null,
    creates: creations.map(describeChange),
    changes: [...creations, ...changes],
  };
}

function isRefusedIncident({ change: { fact } }: Step, { takesMlIncidents }: Destination): boolean {
  return fact.kind === 'incident' && isMlEntity(fact.asset) && !takesMlIncidents;
}

function withAcceptedTarget(step: Step, destination: Destination): Step {
  const { change, fallback: target } = step;
  if (!target || change.fact.kind !== 'incident' || !isRefusedIncident(step, destination)) return step;
  const fact = { ...change.fact, asset: target.asset };
  return { ...step, target, change: { ...change, fact, subject: target.title } };
}

/** The writes that carry out a step, or why there can be none. */
function aim(step: Step, destination: Destination): Change[] | string {
  const { change, target, nextEntity } = step;
  const { view, isStrict } = destination;
  const { fact } = change;
  if (!target) return [change];
  if (isRefusedIncident(step, destination))
    return 'Only DataHub 1.7 and later take an incident on a model or a feature, and the proof names no dataset.';
  const urns = [target.asset, ...target.aliases];
  const live = urns.filter((urn) => isLive(view, urn));
  const [first] = live;
  if (!first) return 'The catalog no longer holds this asset.';
  if (fact.kind === 'label' && !change.want) return removals({ ...change, fact }, live, view);

  const reference = referenceOf(fact);
  if (isStrict && reference && !isLive(view, reference))
    return `DataHub has no ${entityTypeOf(reference) === 'glossaryTerm' ? 'term' : 'user or group'} ${reference}.`;
  if (fact.kind === 'incident') {
    const isResolved = view.get(fact.entity)?.incidentInfo?.status.state === 'RESOLVED';
    return [
      { ...change, fact: { ...fact, asset: first, entity: (isResolved && nextEntity) || fact.entity } },
    ];
  }
  // These have entities of their own, and an entry's assertion comes with the same approval.
  if (fact.kind === 'clause' || fact.kind === 'contract-entry') return [change];
  const obstacle = obstacleTo(change, view);
  if (obstacle) return obstacle;

  const spot = target.path === null ? { entity: first, path: null } : columnSpot(target, live, destination);
  if (!spot) return 'No schema in the catalog lists this column.';
  const moved = {
    ...fact,
    entity: spot.entity,
    ...('aliases' in fact && { aliases: urns.filter((urn) => urn !== spot.entity) }),
    ...(fact.kind === 'label' && { path: spot.path }),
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

/** A label may sit in several spots and on several aliases, and must leave them all. */
function removals(change: Change<FactOf<'label'>>, urns: string[], view: EntityView): Change[] | string {
  const { fact } = change;
  const spots = labelSpots(view, urns, fact.path).filter(({ labels }) => labels.includes(fact.label));
  if (spots.some(({ isIngested }) => isIngested))
    return 'Ingestion sets this label with the schema, so it must be removed at its source.';
  return spots.map(({ entity, path }) => ({ ...change, fact: { ...fact, entity, path, aliases: null } }));
}

/** What must exist for the write to succeed, and cannot be created here. */
function referenceOf(fact: Fact): string | undefined {
  if (fact.kind === 'owner') return fact.owner;
  return fact.kind === 'label' && !isTag(fact.label) ? fact.label : undefined;
}

/** The URNs that a preview shows, to be replaced by names. */
export function urnsShownBy(steps: readonly PreviewedStep[]): string[] {
  return unique(steps.flatMap(({ before, after }) => [...before, ...after])).filter(
    (entry) => entityTypeOf(entry) !== null,
  );
}
