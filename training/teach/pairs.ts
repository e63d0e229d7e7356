import { ANSWERS, checkSchema } from '@/engine/assistant/answers';
import { findingTask } from '@/engine/assistant/briefs';
import { judge } from '@/engine/assistant/judge';
import { promptOf } from '@/engine/assistant/prompt';
import { memoize } from '@/engine/base/collections';
import type { Label } from '../labels';
import { isHeldOut, scenarioOf } from '../scenarios/scenarios';

interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

/** In TRL's conversational prompt-completion format. */
export interface Pair {
  scenario: string;
  prompt: Message[];
  completion: Message[];
}

export interface Refusal {
  label: Label;
  note: string;
}

/** Sets each answer beside the prompt that the product sends, if the product would have shown it. */
export function pairsOf(labels: readonly Label[]): { pairs: Pair[]; refusals: Refusal[] } {
  const scenarios = memoize(scenarioOf);
  const pairs: Pair[] = [];
  const refusals: Refusal[] = [];
  for (const label of labels) {
    const { scenario, job, answer } = label;
    if (isHeldOut(scenario)) {
      // Only its severity is used, so the other guards do not apply.
      const note = checkSchema(job, answer);
      if (note) refusals.push({ label, note });
      continue;
    }
    const { context, finding } = scenarios(scenario);
    const task = findingTask(context, job, finding);
    const ruling = judge(task, typeof answer === 'string' ? answer : (JSON.stringify(answer) ?? ''));
    if (ruling.outcome !== 'accepted') {
      refusals.push({ label, note: ruling.note });
      continue;
    }
    const { system, prompt } = promptOf(task);
    pairs.push({
      scenario,
      prompt: [
        { role: 'system', content: system },
        { role: 'user', content: prompt },
      ],
      // Parsing puts the fields in the schema's order, which a server's grammar will demand.
      completion: [{ role: 'assistant', content: JSON.stringify(ANSWERS[job].parse(answer)) }],
    });
  }
  return { pairs, refusals };
}
