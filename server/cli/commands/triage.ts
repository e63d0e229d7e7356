import { findingTask } from '@/engine/assistant/briefs';
import { findFinding } from '@/engine/assistant/find-finding';
import { unique } from '@/engine/base/collections';
import { count } from '@/engine/base/prose';
import type { Finding } from '@/engine/findings/finding';
import { scanReport } from '@/engine/reports/scan-report';
import { Assistant, type AssistantOptions, type Consultation } from '../assistant';
import { loadScan, type ScanSource } from '../load-scan';
import { EXIT, type Outcome } from '../outcome';
import { indented, modelLines, plainFinding } from '../reporters/assistant-text';
import { printLines } from '../reporters/change-text';
import { jsonReport } from '../reporters/json';
import { withProgressBar } from '../terminal';

type TriageOptions = AssistantOptions & ScanSource & { finding?: string[]; limit: number };

export async function runTriage(options: TriageOptions): Promise<Outcome> {
  const assistant = new Assistant(options);
  const { context, result } = await loadScan(options);
  const chosen = options.finding
    ? unique(options.finding.map((id) => findFinding(result, id)))
    : result.findings.slice(0, options.limit);

  const { findings, notChecked, assets } = scanReport(context.catalog, { ...result, findings: chosen });
  const triaged: (Consultation & { finding: Finding })[] = [];
  await withProgressBar(async (onProgress) => {
    for (const finding of findings) {
      onProgress({ label: finding.title, fraction: triaged.length / chosen.length });
      triaged.push({ finding, ...(await assistant.ask(findingTask(context, 'triage', finding), context)) });
    }
  });

  const total = result.findings.length;
  if (options.format === 'json')
    return { output: jsonReport({ total, triaged, notChecked, assets }), exitCode: EXIT.ok };
  const gaps =
    notChecked.length > 0
      ? ` ${count(notChecked.length, 'thing was', 'things were')} not checked; scan lists them.`
      : '';
  const lines = [
    `${chosen.length} of ${count(total, 'finding')}. The severity on the left is the detector's, which alone decides a gate.${gaps}`,
    ...triaged.flatMap((one) => ['', ...plainFinding(one.finding), ...indented(modelLines(one))]),
  ];
  return { output: printLines(lines), exitCode: EXIT.ok };
}
