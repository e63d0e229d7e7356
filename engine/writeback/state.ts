import { isPresent, unique } from '@/engine/base/collections';
import { valueOfPrimitive } from '@/engine/catalog/aspects/schemas';
import type { Change, Fact, FactOf } from './change';
import { clauseState, entryState, resultState } from './contract-state';
import { entityTypeUrn, ML_TYPES } from './entity-types';
import { type EntityView, isLive } from './entity-view';
import { alone, among, type FactState } from './fact-state';
import { labelSpots, labelsWrittenAt, urnsOfSpots } from './label-spots';

export const OWNERSHIP = {
  type: 'TECHNICAL_OWNER',
  typeUrn: 'urn:li:ownershipType:__system__technical_owner',
};

export function isMet({ fact, want }: Change, view: EntityView): boolean {
  const { isHeld, isHeldAsOurs } = stateOf(fact, view);
  return want ? isHeld : !isHeldAsOurs;
}

/** Why a change must not be made as things now stand. */
export function obstacleTo({ fact, want }: Change, view: EntityView): string | null {
  if (fact.kind === 'contract-entry' && want && !isLive(view, fact.assertion))
    return 'The assertion has not been written, so no contract can list it.';
  if (fact.kind !== 'deprecation' || !want) return null;
  const urns = keeperUrns(fact);
  if (!urns.some((urn) => isLive(view, urn)))
    return 'The catalog no longer holds the table that was to be kept.';
  const isRetired = urns.some((urn) => view.get(urn)?.deprecation?.deprecated);
  return isRetired ? 'The table that was to be kept has been deprecated itself.' : null;
}

function keeperUrns(fact: Fact): string[] {
  return fact.kind === 'deprecation' ? [fact.replacement, ...(fact.replacementAliases ?? [])] : [];
}

/** The entities that `stateOf` and `obstacleTo` look at. */
export function urnsToRead({ fact }: Change): string[] {
  if (fact.kind === 'contract-entry') return [fact.entity, fact.assertion];
  const urns = [fact.entity, ...(('aliases' in fact && fact.aliases) || []), ...keeperUrns(fact)];
  return fact.kind === 'label' ? urnsOfSpots(urns, fact.path) : urns;
}

export function stateOf(fact: Fact, view: EntityView): FactState {
  const entity = view.get(fact.entity);
  switch (fact.kind) {
    case 'label': {
      const written = labelsWrittenAt(view, fact.entity, fact.path);
      const spots = fact.aliases && labelSpots(view, [fact.entity, ...fact.aliases], fact.path);
      const neighbours = unique([...(spots?.flatMap(({ labels }) => labels) ?? []), ...written]);
      return { ...among(neighbours, fact.label), isHeldAsOurs: written.includes(fact.label) };
    }
    case 'owner': {
      const owners = [fact.entity, ...fact.aliases].flatMap((urn) => view.get(urn)?.ownership?.owners ?? []);
      const isHeldAsOurs = (entity?.ownership?.owners ?? []).some(
        ({ owner, type, typeUrn }) =>
          owner === fact.owner && (typeUrn ? typeUrn === OWNERSHIP.typeUrn : type === OWNERSHIP.type),
      );
      return { ...among(unique(owners.map(({ owner }) => owner)), fact.owner), isHeldAsOurs };
    }
    case 'property': {
      const values = propertyValues(fact, view);
      const state = among(values, fact.value);
      if (!fact.status) return state;
      const isSet = values.length > 0;
      return {
        ...state,
        displaces: values,
        isHeld: fact.status === 'initial' ? isSet : state.isHeld,
        isHeldAsOurs: isSet,
      };
    }
    case 'deprecation':
      return deprecationState(fact, view);
    case 'link': {
      const links = entity?.institutionalMemory?.elements ?? [];
      const isHeldAsOurs = links.some(
        ({ url, description }) => url === fact.url && description === fact.text,
      );
      return {
        ...among(
          links.map(({ url }) => url),
          fact.url,
        ),
        isHeldAsOurs,
      };
    }
    case 'incident':
      return alone(fact.title, entity?.incidentInfo?.status.state === 'ACTIVE');
    case 'document':
      return alone(fact.title, isLive(view, fact.entity) && entity?.documentInfo !== undefined);
    case 'clause':
      return clauseState(fact, view);
    case 'contract-entry':
      return entryState(fact, view);
    case 'contract-result':
      return resultState(fact, view);
    case 'tag-definition':
      return alone(fact.name, entity !== undefined);
    case 'property-definition': {
      const definition = entity?.propertyDefinition;
      const allowsMl = ML_TYPES.every((type) => definition?.entityTypes?.includes(entityTypeUrn(type)));
      return alone(fact.name, fact.allowsMl ? allowsMl : definition !== undefined);
    }
    case 'scan-record':
      return alone(fact.name, entity?.dataProcessInstanceProperties !== undefined);
    case 'stored-policy': {
      const stored = entity?.datasetProperties?.customProperties ?? {};
      const isCurrent = Object.entries(fact.properties).every(([key, value]) => stored[key] === value);
      return alone('The policy', isCurrent && isLive(view, fact.entity));
    }
  }
}

/** The property's values once the change is made. A write replaces them all, so it must carry the others. */
export function propertyValuesAfter({ fact, want }: Change<FactOf<'property'>>, view: EntityView): string[] {
  const others = fact.status ? [] : propertyValues(fact, view).filter((value) => value !== fact.value);
  return want ? [...others, fact.value] : others;
}

function propertyValues({ entity, property }: FactOf<'property'>, view: EntityView): string[] {
  return (view.get(entity)?.structuredProperties?.properties ?? [])
    .filter(({ propertyUrn }) => propertyUrn === property)
    .flatMap(({ values }) => (values ?? []).map(valueOfPrimitive))
    .filter(isPresent)
    .map(String);
}

/** A write replaces the note, so anybody's deprecation counts as held, and only ours is lifted. */
function deprecationState({ entity, aliases, note }: FactOf<'deprecation'>, view: EntityView): FactState {
  const entryOf = (words: string | null | undefined): string =>
    words ? `Deprecated: ${words}` : 'Deprecated';
  const entriesOn = (urn: string): string[] => {
    const deprecation = view.get(urn)?.deprecation;
    return deprecation?.deprecated ? [entryOf(deprecation.note)] : [];
  };
  const neighbours = unique([entity, ...aliases].flatMap(entriesOn));
  const entry = entryOf(note);
  return {
    neighbours,
    entry,
    isHeld: neighbours.length > 0,
    isHeldAsOurs: entriesOn(entity).includes(entry),
  };
}
