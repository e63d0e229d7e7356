// Scans the states of an estate as a console would, and holds each result against that of a fresh scan.
import { expect } from 'vitest';
import { isSameJson } from '@/engine/base/same-json';
import { CatalogDelta } from '@/engine/catalog/catalog-delta';
import { rosterOf } from '@/engine/findings/roster';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { Carrier } from '@/engine/scan/carrier';
import { scan } from '@/engine/scan/scan';
import { storeOf } from './records';
import { createRebuilder } from './sql';

/** An asset or a column is given by its place in this catalog, so that one from another shows. */
function describeScan({ findings, setAside, notChecked, rules, fixes }, { assets, columns }, roster) {
  const plain = (_, value) =>
    typeof value?.id === 'number' ? [assets.indexOf(value), columns.indexOf(value)] : value;
  const made = [...fixes].map(([id, fix]) => [id, fix?.(roster)]);
  return JSON.parse(JSON.stringify({ findings, setAside, notChecked, rules, made }, plain));
}

const SMALLER = { downstream: 'upstream', upstream: 'own' };

/** It notes the work that it is given, and takes one kind of it to read less than it does. */
class WatchedCarrier extends Carrier {
  /** The kinds whose reach could be smaller, and how often each kind was done. */
  shrinkable = new Set();
  done = {};
  shrunk = null;

  forRun(run, setting) {
    const carry = super.forRun(run, setting);
    return (name, reach, work) => {
      const kind = ['proof', 'places', 'reach'].includes(name) ? name : `${run.split(',')[0]} ${name}`;
      if (SMALLER[reach]) this.shrinkable.add(kind);
      return carry(name, kind === this.shrunk ? SMALLER[reach] : reach, (...input) => {
        this.done[kind] = (this.done[kind] ?? 0) + 1;
        return work(...input);
      });
    };
  }
}

/** A state's `source` is its records before local changes. That becomes the next one's baseline. */
export function createRescanner() {
  const build = createRebuilder();
  let [last, baseline, earlier] = [undefined, null, []];
  return ({ records, policy = DEFAULT_POLICY, now = 0, source = records, detectors }, why) => {
    const [catalog, roster] = [build(records), rosterOf(storeOf(records))];
    const input = { catalog, policy, now, baseline, earlier, detectors };
    const before = last;
    // Each has a copy of the catalog, so that they share nothing that was worked out for it.
    const rescan = (shrunk = null) => {
      const own = { ...input, catalog: { ...catalog } };
      const delta = before && new CatalogDelta(before.catalog, own.catalog);
      const carrier = Object.assign(new WatchedCarrier(own, before && { ...before, delta }), { shrunk });
      return { carrier, result: describeScan(scan({ ...own, carrier }), catalog, roster) };
    };
    const fresh = describeScan(scan(input), catalog, roster);
    const { carrier, result } = rescan();
    expect(result, why).toEqual(fresh);
    last = { catalog, worked: carrier.worked };
    earlier = fresh.findings;
    baseline = source === records ? catalog : build(source);
    const needsItsReach = (kind) => !isSameJson(rescan(kind).result, fresh);
    return { findings: fresh.findings, carrier, needsItsReach };
  };
}
