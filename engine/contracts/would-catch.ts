import type { Clause, PinnedMeaning } from '@/engine/catalog/contracts/clause';
import type { Column } from '@/engine/catalog/types';
import { unitChanges, unitsIn } from '@/engine/catalog/units';
import { compareTypes, type TypeChange } from '@/engine/change/compare-types';
import { grammarOf } from '@/engine/change/diff-schema';
import type { Case, CatchPrediction } from './draft';
import { anyPartOf } from './pins';

const REPORTS = 'Once it is approved, the first scan after the change reports a violation';

export function retypingOf(column: Column, to: string): TypeChange {
  return compareTypes(column, { nativeType: to, type: 'unknown' }, grammarOf(column.asset));
}

/** Names are matched whatever their letter case, as most warehouses do. */
export function onlyChangesCase({ name, change }: Case): boolean {
  return change.kind === 'rename' && change.to.toLowerCase() === name.toLowerCase();
}

export function wouldScanCatch(subject: Case, clauses: readonly Clause[]): CatchPrediction {
  const { column, name, change } = subject;
  if (!column) return { catches: 'yes', reason: `${REPORTS}: ${name} is not in the contract.` };
  if (onlyChangesCase(subject)) return { catches: 'no', reason: 'A change of letter case is no breach.' };
  if (change.kind === 'retype') return wouldCatchRetype(column, change.to);
  if (change.kind !== 'redefine') return { catches: 'yes', reason: `${REPORTS}: ${name} is missing.` };
  return wouldCatchRedefinition(
    name,
    change.meaning,
    clauses.find((clause) => clause.kind === 'meaning')?.meaning,
  );
}

function wouldCatchRetype(column: Column, to: string): CatchPrediction {
  const change = retypingOf(column, to);
  if ('harm' in change) return { catches: 'yes', reason: `${REPORTS}: ${change.harm}.` };
  if (change.verdict !== 'unknown')
    return { catches: 'no', reason: `Every value still fits in ${to}, so that is no breach.` };
  return column.nativeType === null && column.type === 'unknown'
    ? { catches: 'no', reason: `The catalog gives ${column.name} no type, so none can be promised.` }
    : {
        catches: 'maybe',
        reason: `${column.nativeType ?? column.type} and ${to} cannot be compared. Unless the catalog then shows another kind of type, a scan says “not checked”.`,
      };
}

function wouldCatchRedefinition(
  name: string,
  proposed: string,
  meaning: PinnedMeaning | undefined,
): CatchPrediction {
  if (!meaning) {
    return {
      catches: 'no',
      reason: `The catalog gives ${name} no description, term, unit or expression, so its meaning cannot be pinned. Describe it first.`,
    };
  }
  // People answer “what does it now mean?” with a bare “a fraction”, too.
  const [shift] = [proposed, `as ${proposed}`].flatMap((text) => unitChanges(meaning, unitsIn(text)));
  const how = shift ? `, such as from ${shift.from} to ${shift.to}` : '';
  return {
    catches: 'maybe',
    reason: `Once it is approved, a scan reports a change to its ${anyPartOf(meaning)} in the catalog${how}. It reads no data, so values that change unannounced pass.`,
  };
}
