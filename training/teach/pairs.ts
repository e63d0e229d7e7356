import { ANSWERS } from '@/engine/assistant/answers';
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
  for (const label of labels.filter(({ scenario }) => !isHeldOut(scenario))) {
    const { scenario, job, answer } = label;
    const { context, finding } = scenarios(scenario);
    const task = findingTask(context, job, finding);
    const ruling = judge(task, JSON.stringify(answer) ?? '');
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
