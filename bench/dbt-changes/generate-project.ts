import { Random } from '../random';
import { type Author, Draft, type Edit } from './draft';
import { contractedModel, publicModel, versionedModel } from './features/contracts';
import { incrementalModel, snapshot } from './features/history';
import { modelHook, projectHook } from './features/hooks';
import { filledColumns, listInJinja, nameInJinja, queryInJinja, starByMacro } from './features/jinja';
import {
  aggregateModel,
  describedColumns,
  ephemeralModel,
  filteredModel,
  joinedModel,
  structModel,
  unionModel,
} from './features/models';
import { semanticLayer } from './features/semantic';
import { seed, stagedSource } from './features/staging';
import { columnTest, relationshipsTest, singularTest, tableTest, unitTest } from './features/tests';
import { type Feature, Plan } from './plan';

const FEATURES_PER_PROJECT = 4;

/** Those with the most variants are listed twice. */
const FEATURES: Feature[] = [
  ...[filteredModel, ephemeralModel, joinedModel, joinedModel],
  ...[aggregateModel, unionModel, structModel, structModel],
  ...[describedColumns, columnTest, tableTest, relationshipsTest, singularTest, unitTest, unitTest],
  ...[modelHook, modelHook, projectHook],
  ...[snapshot, snapshot, incrementalModel, incrementalModel, semanticLayer],
  ...[contractedModel, contractedModel, publicModel, versionedModel],
  ...[listInJinja, nameInJinja, nameInJinja, starByMacro, filledColumns, queryInJinja],
];

/** Seeds are dealt features from one shuffled deck after another, so any run of seeds uses all about equally. */
function featuresOf(projectSeed: number): Feature[] {
  return Array.from({ length: FEATURES_PER_PROJECT }, (_, at) => {
    const card = projectSeed * FEATURES_PER_PROJECT + at;
    const deck = new Random(`deck ${Math.floor(card / FEATURES.length)}`).sample(FEATURES, FEATURES.length);
    return deck[card % FEATURES.length] ?? [];
  }).flat();
}

export function planProject(projectSeed: number): Plan {
  const plan = new Plan(new Random(`project ${projectSeed}`));
  stagedSource(plan);
  (plan.random.chance(40) ? seed : stagedSource)(plan);
  if (plan.random.chance(20)) ephemeralModel(plan);
  for (const feature of featuresOf(projectSeed)) feature(plan);
  return plan;
}

export function writeProject(plan: Plan, edit?: Edit, author?: Author): Draft {
  const draft = new Draft(edit, author);
  for (const write of plan.writers) write(draft);
  return draft;
}
