import { printable } from '@/engine/base/untrusted-text';
import {
  describeComparison,
  describeGain,
  describeRemoval,
  stepsTaken,
} from '@/engine/risk/warehouse/describe-fix';
import { describeRisk } from '@/engine/risk/warehouse/risk';
import { describeContents } from '@/engine/risk/wording';
import type { Proof } from '../prove-case';

export function proveText(proofs: readonly Proof[]): string[] {
  if (proofs.length === 0)
    return [
      'No table combines quasi-identifiers from several sources, so no query was run. Name one with --asset.\n',
    ];
  const lines = proofs.flatMap((proof, at) => [...(at > 0 ? [''] : []), ...linesOf(proof)]);
  if (proofs.some(({ measured }) => measured))
    lines.push(
      '',
      'Only counts were read. Reaching the thresholds lowers the risk, and does not prove anonymity.',
    );
  return lines.map((line) => `${printable(line)}\n`);
}

function linesOf({
  title,
  finding,
  query,
  reason,
  risk,
  comparison,
  files = [],
  kept,
  leftOut,
}: Proof): string[] {
  if (!risk) return [`NOT MEASURED  ${title}`, `  ${reason}`, ...(query ? ['', ...query.split('\n')] : [])];
  const fixes = (comparison?.fixes ?? []).map((fix, at) => {
    const steps = stepsTaken(fix, risk).map(({ column, step }) => `${column}: ${step}`);
    return `  ${at + 1}. ${describeGain(fix, risk)}, ${describeRemoval(fix)}. ${steps.join('; ')}`;
  });
  const details = [
    describeRisk(risk),
    ...(finding ? [`Its finding ${finding.id} is ${finding.severity}.`] : []),
    ...(comparison ? [describeComparison(comparison), ...fixes] : []),
    ...(kept && leftOut ? [describeContents({ kept, leftOut, renumbered: risk.person }, 'model')] : []),
    ...files.map((path) => `Wrote ${path}`),
  ];
  return [`${risk.verdict.toUpperCase()}  ${title}`, ...details.map((line) => `  ${line}`)];
}
