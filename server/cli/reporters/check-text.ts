import { truncate } from '@/engine/base/prose';
import { indexByUrn } from '@/engine/catalog/place-name';
import { describeLocation } from '@/engine/change/review';
import { EFFECT_TITLES } from '@/engine/change/wording';
import type { CheckedChange, CheckReport } from '@/engine/check/check-report';
import { alteredRules, headlineOf, type Standing, standingOf } from '@/engine/check/describe-change';
import { describeExposure } from '@/engine/reports/describe-exposure';
import { byReason } from '@/engine/reports/not-checked';
import { affectedLines, coverageLines, printLines, whomToTellLines } from './change-text';
import { ruleLines } from './rules-text';

const INDENT = ' '.repeat(13);
const MAX_LISTED = 40;
const MAX_LOGIC_LENGTH = 300;
const ORDER: Standing[] = [
  'breaking',
  'breaks-rule',
  'cannot-tell',
  'rule-unclear',
  'accepted',
  'listed',
  'safe',
];
/** Changed logic is usually meant, so what it reaches is not called broken. */
const LISTED_TITLES = { ...EFFECT_TITLES, 'silent-break': 'Will differ' };

export function checkText(report: CheckReport): string[] {
  const assets = indexByUrn(report.assets);
  const entry = (label: string, title: string, details: (string | false | undefined)[]): string[] => [
    '',
    label.replace('-', ' ').toUpperCase().padEnd(INDENT.length) + title,
    ...details.flatMap((line) => (line ? INDENT + line : [])),
  ];
  const changeLines = (change: CheckedChange): string[] => {
    const { kind, status, before, after, location, acceptedBecause } = change;
    const isLogic = kind === 'expression' || kind === 'filter';
    return entry(standingOf(change), change.summary, [
      location && describeLocation(location),
      isLogic && before && `was: ${truncate(before, MAX_LOGIC_LENGTH)}`,
      isLogic && after && `now: ${truncate(after, MAX_LOGIC_LENGTH)}`,
      acceptedBecause && `Accepted: ${acceptedBecause}`,
      ...affectedLines(change.affected, assets, {
        titles: status === 'listed' ? LISTED_TITLES : EFFECT_TITLES,
        max: MAX_LISTED,
      }),
    ]);
  };
  const { coverage, notChecked } = report;
  const hasCoverage = report.verdicts.readers !== 'safe' || coverage.accepted.length > 0;
  return printLines([
    `${headlineOf(report)}. ${report.summary}`,
    ...ORDER.flatMap((status) => report.changes.filter((change) => standingOf(change) === status)).flatMap(
      changeLines,
    ),
    ...report.findings.flatMap(({ severity, title, summary, detector, id, location }) =>
      entry(severity, title, [location && describeLocation(location), summary, `${detector} · ${id}`]),
    ),
    ...ruleLines(alteredRules(report)),
    ...(report.exposed.length > 0 ? ['', 'Personal data in new places'] : []),
    ...report.exposed.map((exposure) => `  ${describeExposure(exposure, assets)}`),
    ...(hasCoverage ? coverageLines(coverage) : []),
    ...whomToTellLines(report.whomToTell, assets),
    ...(notChecked.length > 0 ? ['', 'Not checked'] : []),
    ...byReason(notChecked).map(({ detectors, reason }) => `  ${detectors.join(', ')}: ${reason}`),
  ]);
}
