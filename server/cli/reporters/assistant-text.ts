import { describeCost, describeTriage, type Result } from '@/engine/assistant/receipt';
import { listOf } from '@/engine/base/prose';
import type { Finding } from '@/engine/findings/finding';
import type { Consultation } from '../assistant';

const INDENT = ' '.repeat(10);

/** The detector's own words, which stand whatever a model says. */
export function plainFinding({ severity, title, summary, remedy, detector, id }: Finding): string[] {
  return [
    `${severity.toUpperCase().padEnd(INDENT.length)}${title}`,
    ...[summary, `To fix: ${remedy}`, `${detector} · ${id}`].map((line) => INDENT + line),
  ];
}

/** Every line that a model wrote is marked in the margin. */
export function modelLines({ receipt, note }: Consultation): string[] {
  const toolsNote = receipt?.toolsNote ? [`Note: ${receipt.toolsNote}`] : [];
  if (receipt?.outcome !== 'accepted') return [`Note: ${note}`, ...toolsNote];
  return [
    `Model-written by ${receipt.model} (${describeCost(receipt)})`,
    ...linesOf(receipt.result).map((line) => `│ ${line}`.trimEnd()),
    ...toolsNote,
  ];
}

export function indented(lines: readonly string[]): string[] {
  return lines.map((line) => INDENT + line);
}

function linesOf(result: Result): string[] {
  switch (result.job) {
    case 'explain':
      return [
        result.headline,
        '',
        `What happened: ${result.whatHappened}`,
        `Impact: ${result.impact}`,
        'Next steps:',
        ...result.nextSteps.map((step, at) => `  ${at + 1}. ${step}`),
      ];
    case 'triage':
      return [`${describeTriage(result)}. ${result.reason}`];
    case 'nominate':
      return [`Measure ${result.title} by ${listOf(result.question.columns, 20)}. ${result.reason}`];
  }
}
