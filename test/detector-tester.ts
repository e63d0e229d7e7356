import { describe, expect, test } from 'vitest';
import { parsePolicy } from '@/engine/policy/policy';
import { scan } from '@/engine/scan/scan';
import { short, urn } from './records';
import { catalogWithSql } from './sql';

/**
 * Runs a detector's three tables, each keyed by the case's name.
 *
 * A case is a list of records, or `{ records, baseline, earlier, policy, now }`.
 * `quiet` cases give no finding. `fires` cases list every finding in `findings`, by the fields that they name.
 * `notChecked` cases give no finding, and list every reason in `reasons`.
 */
export function testDetector(detector, { quiet, fires, notChecked }) {
  const run = (input) => {
    const {
      records,
      baseline,
      policy,
      now,
      earlier = [],
    } = Array.isArray(input) ? { records: input } : input;
    const catalog = catalogWithSql(records);
    const result = scan({
      detectors: [detector],
      catalog,
      now: now ?? catalog.takenAt,
      baseline: baseline && catalogWithSql(baseline),
      earlier: earlier.map(({ asset, columns }) => ({ detector: detector.name, asset: urn(asset), columns })),
      policy: parsePolicy(policy, 'The policy of the case'),
    });
    // A draft that its own proof fails would otherwise pass for a quiet case.
    expect(result.notChecked.filter(({ reason }) => reason.includes('proof'))).toEqual([]);
    return result;
  };

  describe(`${detector.name} stays quiet on`, () => {
    test.each(Object.entries(quiet))('%s', (_, input) => {
      expect(run(input).findings.map(({ summary }) => summary)).toEqual([]);
    });
  });

  describe(`${detector.name} fires on`, () => {
    test.each(Object.entries(fires))('%s', (_, input) => {
      const { findings } = run(input);
      expect(findings.map(readable)).toMatchObject(input.findings);
      expect(new Set(findings.map(({ id }) => id)).size).toBe(findings.length);
    });
  });

  describe(`${detector.name} cannot check`, () => {
    test.each(Object.entries(notChecked))('%s', (_, input) => {
      const result = run(input);
      expect(result.findings).toEqual([]);
      const own = result.notChecked.filter((gap) => gap.detector !== 'source');
      expect(own.map(({ reason }) => reason)).toEqual(
        input.reasons.map((part) => expect.stringContaining(part)),
      );
    });
  });
}

function readable(finding) {
  return {
    ...finding,
    asset: short(finding.asset),
    affected: finding.affected.map(short),
    proof: finding.proof.map((path) => path.map(short).join(' > ')),
    evidence: finding.evidence.map(({ place, text }) => `${short(place)}: ${text}`),
  };
}
