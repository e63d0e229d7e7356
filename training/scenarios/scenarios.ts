import { Random } from '@/bench/random';
import { LineamentError } from '@/engine/base/errors';
import { DETECTORS } from '@/engine/detectors';
import type { Detector } from '@/engine/findings/detector';
import type { Finding } from '@/engine/findings/finding';
import { parsePolicy } from '@/engine/policy/policy';
import { createViewContext, type ViewContext } from '@/engine/reports/views/view-context';
import { scan } from '@/engine/scan/scan';
import { consumersOf } from './consumers';
import { catalogOf, TAKEN_AT, type Table } from './estate';
import type { Faults } from './fault';
import { HEALTH_FAULTS } from './health-faults';
import { HELD_OUT_INDUSTRIES, type Industry, TRAINING_INDUSTRIES } from './industries';
import { MODEL_FAULTS } from './model-faults';
import { PRIVACY_FAULTS } from './privacy-faults';
import { Setting } from './setting';

const FAULTS: Faults = { ...HEALTH_FAULTS, ...PRIVACY_FAULTS, ...MODEL_FAULTS };
const INDUSTRIES = [...TRAINING_INDUSTRIES, ...HELD_OUT_INDUSTRIES];
const MOST_DRAWS = 12;

/** An invented catalog, and what a real detector finds in it. */
export interface Scenario {
  /** Its industry, its detector and a number. They alone decide what is in it, so labels are kept under them. */
  id: string;
  context: ViewContext;
  finding: Finding;
}

/** A longer list begins with a shorter one. */
export const trainingIds = (size: number): string[] => idsIn(TRAINING_INDUSTRIES, size);

export const heldOutIds = (size: number): string[] => idsIn(HELD_OUT_INDUSTRIES, size);

export const isHeldOut = (id: string): boolean =>
  HELD_OUT_INDUSTRIES.some(({ name }) => id.startsWith(`${name}/`));

/** Each round has every detector once in every industry, and mixes them from its start. */
function idsIn(industries: readonly Industry[], size: number): string[] {
  const round = industries.flatMap((_, shift) =>
    DETECTORS.map(({ name }, at) => `${industries[(at + shift) % industries.length]?.name}/${name}`),
  );
  return Array.from(
    { length: size },
    (_, at) => `${round[at % round.length]}/${Math.floor(at / round.length) + 1}`,
  );
}

export function scenarioOf(id: string): Scenario {
  const [industryName, detectorName] = id.split('/');
  const industry = INDUSTRIES.find(({ name }) => name === industryName);
  const detector = DETECTORS.find(({ name }) => name === detectorName);
  const plant = detector && FAULTS[detector.name];
  if (!industry || !plant) throw new LineamentError('bad-input', `There is no scenario ${id}.`);

  // Some draws hold no fault, as when the classifier does not take a word for a person.
  for (let draw = 0; draw < MOST_DRAWS; draw++) {
    const found = findIn(new Setting(industry, new Random(`${id}/${draw}`)), plant, detector);
    if (found) return { id, ...found };
  }
  throw new Error(`${detector.name} no longer finds the fault in ${id}.`);
}

function findIn(
  setting: Setting,
  plant: Faults[string],
  detector: Detector,
): Omit<Scenario, 'id'> | undefined {
  const planted = plant(setting);
  const consumers = planted.outlet ? consumersOf(setting, planted.outlet) : { tables: [], entities: [] };
  const entities = [...(planted.entities ?? []), ...consumers.entities];
  const build = (tables: Table[]): ViewContext['catalog'] =>
    catalogOf({ tables: [...tables, ...consumers.tables], entities });
  const catalog = build(planted.tables);
  const baseline = planted.baseline && build(planted.baseline);
  const policy = parsePolicy(planted.policy, "The scenario's policy");
  const [finding] = scan({ catalog, baseline, policy, now: TAKEN_AT, detectors: [detector] }).findings;
  return finding && { context: createViewContext(catalog, policy), finding };
}
