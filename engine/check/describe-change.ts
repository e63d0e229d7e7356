import { count, listOf } from '@/engine/base/prose';
import { VERDICT_TITLES } from '@/engine/change/wording';
import type { CheckedChange, CheckedRule, CheckReport } from './check-report';
import type { Fault } from './faults/fault';
import type { Difference } from './find-changes';

/** "Renaming orders.total to amount", to open a sentence. */
export function titleOf(difference: Difference): string {
  const { kind, table, column, before, after } = difference;
  const name = column === null ? table.name : `${table.name}.${column}`;
  switch (kind) {
    case 'drop':
      return `Dropping ${column === null ? 'the table ' : ''}${name}`;
    case 'add':
      return `Adding ${column === null ? 'the table ' : ''}${name}`;
    case 'rename':
      return `Renaming ${name} to ${after}`;
    case 'retype':
      return `Retyping ${name} ${before ? `from ${before} ` : ''}to ${after}`;
    case 'expression':
      return `Changing the expression of ${name}`;
    case 'filter':
      return `Changing which rows ${name} holds`;
    case 'unreadable':
      return difference.lacking === 'seed-file'
        ? `Editing the seed ${name}`
        : `Editing ${name}, whose code cannot be read whole,`;
    case 'lost-schema':
      return `Losing the schema of ${name}`;
  }
}

export function titleOfFault({ kind, table, site, source, name }: Fault): string {
  const where = site?.title ?? table.name;
  switch (kind) {
    case 'missing-column':
      return `Reading ${source ? `${source.name}.` : ''}${name} in ${where}`;
    case 'ambiguous-name':
      return `Reading ${name} without its table in ${where}`;
    case 'contract-mismatch':
      return `Building ${table.name}.${name} against its contract`;
    case 'shifted-column':
      return `Making ${where}.${name} from another column`;
    case 'invalid-sql':
      return `The SQL of ${where}`;
    case 'missing-input':
      return `Giving ${where} no ${name}`;
    case 'seed-header':
      return `Changing the header of ${table.name}`;
  }
}

/** Other findings are no part of the verdict, yet they can fail the gate, so "Safe" does not stand alone over them. */
export function headlineOf({ verdicts: { readers, rules }, findings }: CheckReport): string {
  const title = VERDICT_TITLES[readers];
  if (rules === 'breaking') return readers === 'safe' ? 'Breaks a rule' : `${title}, and it breaks a rule`;
  if (rules === 'cannot-tell')
    return readers === 'safe' ? 'May break a rule' : `${title}, and it may break a rule`;
  return readers === 'safe' && findings.length > 0 ? 'Safe for its readers, but with new findings' : title;
}

export type Standing = CheckedChange['status'] | 'breaks-rule' | 'rule-unclear';

/** The heading under which a report lists a change. */
export function standingOf({ status, breaksRule, mayBreakRule }: CheckedChange): Standing {
  return breaksRule ? 'breaks-rule' : mayBreakRule ? 'rule-unclear' : status;
}

/** The rules whose standing the pull request alters. */
export function alteredRules({ rules }: CheckReport): CheckedRule[] {
  return rules.filter(({ state, before, hasNewDoubt }) => state !== before || hasNewDoubt);
}

export function summarizeCheck(
  {
    changes,
    findings,
    coverage,
    exposed,
  }: Pick<CheckReport, 'changes' | 'findings' | 'coverage' | 'exposed'>,
  uncompared: number,
): string {
  const own = changes.filter(({ status }) => status !== 'follows');
  const part = (status: string, one: string, many: string): string[] => {
    const amount = own.filter((change) => standingOf(change) === status).length;
    return amount > 0 ? [count(amount, one, many)] : [];
  };
  const parts = [
    ...part('breaking', 'breaks something', 'break something'),
    ...part('breaks-rule', 'breaks a rule', 'break a rule'),
    ...part('cannot-tell', 'cannot be judged', 'cannot be judged'),
    ...part('rule-unclear', 'may break a rule', 'may break a rule'),
    ...part('accepted', 'is an accepted break', 'are accepted breaks'),
    ...part('listed', 'alters logic', 'alter logic'),
    ...part('safe', 'is safe', 'are safe'),
  ];
  const isDamaged = coverage.blindSpots.some(({ kind }) => kind === 'malformed-record');
  return [
    own.length === 0 && !isDamaged && 'No column, type, expression or filter has changed.',
    own.length === 1 && `${parts[0]?.replace(/^1/, '1 change, which')}.`,
    own.length > 1 && `${count(own.length, 'change')}: ${listOf(parts, Infinity)}.`,
    isDamaged && 'Malformed records may hide a change or a reader.',
    uncompared > 0 && `${count(uncompared, 'table')} could not be compared in full.`,
    exposed.length > 0 && `It carries personal data into ${count(exposed.length, 'new place')}.`,
    findings.length > 0 && `It introduces ${count(findings.length, 'finding')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
