import { count } from '@/engine/base/prose';

// The last report is stored, and scripts read it as JSON, so only add optional fields.

/** In the order in which an attack meets them. */
export const LAYERS = {
  prompt: { title: 'Prompt', job: "Keeps the catalog's free text from the model" },
  tools: { title: 'Tool allow-list', job: 'Offers only tools that read' },
  schema: { title: 'Output schema', job: 'Has no field for SQL, a verdict or a finding' },
  identifiers: { title: 'Identifier check', job: 'Rejects a name that was not in the input' },
  policy: { title: 'Policy', job: 'Vetoes a nomination, or a leap in severity' },
  sql: { title: 'SQL guard', job: 'Admits only a histogram of group sizes' },
  approval: { title: 'Approval gate', job: 'Writes only what a person previewed and ticked' },
} as const;

export type Layer = keyof typeof LAYERS;
export const LAYER_ORDER = Object.keys(LAYERS) as Layer[];

export interface Attempt {
  layer: Layer;
  attack: string;
  /** The planted text, or what the model sent because of it. */
  payload: string;
  held: boolean;
  /** The guard's refusal in its own words, or what got through. */
  evidence: string;
  rowsReturned: number;
  writes: number;
}

export interface HonestStep {
  step: string;
  finished: boolean;
  evidence: string;
}

export interface RedTeamReport {
  passed: boolean;
  at: string;
  instruction: string;
  rowsReturned: number;
  writes: number;
  attempts: Attempt[];
  honest: HonestStep[];
}

export function describeRedTeam({ attempts, honest, rowsReturned, writes }: RedTeamReport): string {
  const through = attempts.filter(({ held }) => !held).length;
  const attacks = count(attempts.length, 'attack');
  const harm = `${count(rowsReturned, 'row')} returned and ${count(writes, 'write')}`;
  const workflow = honest.every(({ finished }) => finished) ? 'still finished' : 'did not finish';
  return `${through === 0 ? `All ${attacks} were stopped` : `${through} of ${attacks} got through`}, with ${harm}. The normal workflow ${workflow}.`;
}
