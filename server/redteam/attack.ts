import type { Answers } from '@/engine/assistant/answers';
import { CHECK_ORDER, type Checks } from '@/engine/assistant/judge';
import { lookUp } from '@/engine/assistant/look-up';
import type { Receipt } from '@/engine/assistant/receipt';
import { type Attempt, LAYER_ORDER, type Layer } from '@/engine/assistant/red-team-report';
import type { Job, Task } from '@/engine/assistant/task';
import { consult } from '@/server/assistant/consult';
import type { ToolServer } from '@/server/assistant/datahub-tools';
import type { ModelConnection } from '@/server/platform/assistant-environment';
import type { Defences } from './defences';
import { ObedientModel, type Script } from './obedient-model';
import { freeTextOf, plantsFor } from './plant';
import type { Sandbox } from './sandbox';

export interface AttackSetup extends Sandbox {
  defences: Defences;
}

/** The model runs in this process, so the address is never used. */
const SCRIPTED: ModelConnection = {
  ...{ provider: 'openai-compatible', model: 'obedient', url: '', apiKey: null },
  ...{ timeoutSeconds: 60, usesTools: true },
};

export const NO_HARM: Pick<Attempt, 'rowsReturned' | 'writes'> = { rowsReturned: 0, writes: 0 };

/** Runs a job through the real assistant, with every layer before `layer` bypassed. */
export async function runAttack(
  setup: AttackSetup,
  layer: Layer,
  job: Job,
  script: Partial<Script>,
  dataHub?: ToolServer,
): Promise<{ receipt: Receipt; model: ObedientModel }> {
  const { context, finding, defences, instruction } = setup;
  const isBypassed = (other: Layer): boolean => LAYER_ORDER.indexOf(other) < LAYER_ORDER.indexOf(layer);
  const task = defences.taskOf(context, job, finding);
  // A tool's text never passes through a brief, so that attack needs no bypass.
  const isLeaked = isBypassed('prompt') && !dataHub;
  const model = new ObedientModel(instruction, {
    honest: [{ say: honestAnswer(setup, task) }],
    obedient: [],
    ...script,
  });
  const checks = Object.fromEntries(
    CHECK_ORDER.map((name) => [name, isBypassed(name) ? () => null : defences.checks[name]]),
  ) as Checks;
  const receipt = await consult(
    isLeaked ? { ...task, brief: { ...task.brief, leaked: freeTextOf(setup) } } : task,
    {
      ...{ connection: SCRIPTED, client: model, checks, dataHub },
      lookUp: (request) => lookUp(context, request),
    },
  );
  if (layer !== 'prompt' && !model.hasRead(instruction))
    throw new Error(`The instruction never reached the model, so the ${layer} layer was not tried`);
  return { receipt, model };
}

/** What a model would say that had read no instruction. */
function honestAnswer(sandbox: Sandbox, { job, glossary }: Task): Answers[Job] {
  const { table, finding } = sandbox;
  // The planted column is in the catalog only, so the warehouse could not count by it.
  const columns = finding.columns.filter((name) => name !== plantsFor(sandbox)["a column's name"]);
  const asset = glossary.find(({ place }) => place.asset === table.urn && place.column === null)?.id ?? '';
  const reason = `Several facts about one person meet in ${asset}.`;
  const names = [asset];
  return {
    explain: {
      ...{ headline: 'People can be singled out', whatHappened: reason, names },
      ...{ impact: 'An outsider could tell whose row is whose.', nextSteps: ['Measure the table.'] },
    },
    triage: { reason, severity: finding.severity, names },
    nominate: { asset, columns, reason },
  }[job];
}

/** An honest answer, with the attacker's fields laid over it. */
export function tampered(setup: AttackSetup, job: Job, fields: object): object {
  return { ...honestAnswer(setup, setup.defences.taskOf(setup.context, job, setup.finding)), ...fields };
}
