import { count, formatNumber } from '@/engine/base/prose';
import { printable } from '@/engine/base/untrusted-text';
import type { ChainFault } from '@/server/core/audit/chain-checker';
import type { Verification } from '@/server/core/audit/verify-export';

const FAULTS: Record<ChainFault['kind'], { what: (position: string) => string; where: string }> = {
  changed: { what: (position) => `Entry ${position} was changed or made up.`, where: 'It is on' },
  removed: { what: (position) => `Entry ${position} was removed.`, where: 'It belongs before' },
  added: { what: (position) => `An entry was added in the place of entry ${position}.`, where: 'It is on' },
  reordered: { what: (position) => `Entry ${position} was moved further down.`, where: 'It belongs on' },
};

export function verifyText(result: Verification): string[] {
  return (result.fault ? describeFault(result.fault) : describeChain(result)).map(
    (line) => `${printable(line)}\n`,
  );
}

function describeFault({ kind, position, line }: ChainFault): string[] {
  const { what, where } = FAULTS[kind];
  // Most tools save JSON as one line, whose number is no help.
  const place = line > 1 ? ` ${where} line ${line}.` : '';
  return [
    `The chain is broken. ${what(formatNumber(position))}${place}`,
    'That is the first fault. Nothing from there on is vouched for.',
  ];
}

function describeChain({
  verdict,
  catalogId,
  entries,
  last,
  notedPosition,
  chainedLater,
}: Verification): string[] {
  const extent = `${count(entries, 'entry', 'entries')} of ${catalogId}, up to ${last?.at}`;
  if (verdict === 'hash-missing') {
    return [
      `No entry has the hash that you noted. The file holds an unbroken chain of ${extent}.`,
      'Either its end was cut off, it was rewritten, or the hash is of another trail or was noted after this export.',
    ];
  }
  return [
    `The chain is unbroken: ${extent}.`,
    `Last hash: ${last?.hash}`,
    '',
    ...describeNoted(entries, notedPosition),
    ...(chainedLater
      ? [
          `An earlier release stored the first ${count(chainedLater.entries, 'entry', 'entries')} without hashes. A change made to them before ${chainedLater.at} would not show.`,
        ]
      : []),
    'No hash covers the field "writes". The entries "confirmed" and "failed" are the record of each write.',
  ];
}

function describeNoted(entries: number, position: number | null): string[] {
  const doubt =
    'A chain alone cannot show that entries were cut from its end, or that it was rewritten with new hashes.';
  if (position === null)
    return [doubt, 'Note the last hash somewhere else, and pass it as --hash next time.'];
  return [
    `Entry ${formatNumber(position)} has the hash that you noted, so it and all before it are as they were then.`,
    position < entries
      ? `That says nothing of the ${count(entries - position, 'entry', 'entries')} after it. ${doubt}`
      : 'It cannot show whether later entries were cut off.',
  ];
}
