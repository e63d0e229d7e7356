import { count } from '@/engine/base/prose';
import { type Clause, describeClause, identityOf, inForce, slotOf } from '@/engine/catalog/contracts/clause';
import { clausesIn } from '@/engine/catalog/contracts/own-assertion';
import type { FactOf } from './change';
import { RESULT_TYPES } from './contract-records';
import { type EntityView, isLive } from './entity-view';
import { among, type FactState } from './fact-state';

export function clauseState({ entity, clause }: FactOf<'clause'>, view: EntityView): FactState {
  const all = clausesIn(view.get(entity));
  const standing = inForce(all);
  const isSame = (other: Clause): boolean => identityOf(other) === identityOf(clause);
  return {
    neighbours: standing.map(describeClause),
    entry: describeClause(clause),
    displaces: standing.filter((other) => slotOf(other) === slotOf(clause)).map(describeClause),
    isHeld: standing.some(isSame),
    isHeldAsOurs: all.some(isSame),
  };
}

export function entryState({ entity, assertion }: FactOf<'contract-entry'>, view: EntityView): FactState {
  const { schema, freshness, dataQuality } =
    (isLive(view, entity) && view.get(entity)?.dataContractProperties) || {};
  const others = {
    schema: schema?.filter((other) => other.assertion !== assertion),
    freshness,
    quality: dataQuality,
  };
  const entry = 'Lineament’s assertion';
  const neighbours = Object.entries(others).flatMap(([kind, entries]) =>
    entries?.length ? [count(entries.length, `${kind} assertion`)] : [],
  );
  return among(
    schema?.some((other) => other.assertion === assertion) ? [...neighbours, entry] : neighbours,
    entry,
  );
}

export function resultState(
  { entity, outcome, details }: FactOf<'contract-result'>,
  view: EntityView,
): FactState {
  const result = view.get(entity)?.assertionRunEvent?.result;
  const latest = result ? [`${result.type}: ${result.nativeResults?.details}`] : [];
  return among(latest, `${RESULT_TYPES[outcome]}: ${details}`);
}
