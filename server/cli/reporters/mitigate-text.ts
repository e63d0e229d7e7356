import { printable } from '@/engine/base/untrusted-text';
import type { Mitigation } from '@/engine/risk/mitigate';
import type { Contents } from '@/engine/risk/release/columns';
import type { Target } from '@/engine/risk/search/assess';
import {
  changesOf,
  describeContents,
  describeNoFix,
  describeSearch,
  describeSuppression,
  describeTradeOff,
  NOT_ANONYMITY,
} from '@/engine/risk/wording';

export function mitigateText(mitigation: Mitigation, target: Target, contents?: Contents): string[] {
  const tradeOffs = mitigation.tradeOffs.flatMap((tradeOff, at) => {
    const changes = changesOf(tradeOff, mitigation).map(({ columns, step }) => `  ${columns}: ${step}`);
    return [
      `${at === 0 ? 'Best' : 'Or'}: smallest group ${describeTradeOff(tradeOff, mitigation)} of the information, ${describeSuppression(tradeOff, mitigation)}`,
      ...(changes.length > 0 ? changes : ['  No column changes.']),
      '',
    ];
  });
  const lines =
    tradeOffs.length > 0
      ? [
          ...tradeOffs,
          ...(contents ? [describeContents(contents), ''] : []),
          describeSearch(mitigation),
          NOT_ANONYMITY,
        ]
      : [describeNoFix(target)];
  return lines.map((line) => `${printable(line)}\n`);
}
