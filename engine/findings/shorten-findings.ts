import { memoize } from '@/engine/base/collections';
import { count } from '@/engine/base/prose';
import { END_LENGTH, MAX_PATH_LENGTH, markEnd, type PathPlace } from '@/engine/catalog/long-paths';
import type { Place } from '@/engine/catalog/place';
import type { Finding } from './finding';

/** What the findings of one detector have shown of an asset so far. */
interface AssetRecord {
  /** Its columns, or null for all of it. */
  listed: Set<string | null>;
  /** The last finding whose proof passes it only on omitted steps. */
  omittedBy?: Finding;
}

const isLong = (path: readonly Place[]): boolean => path.length > MAX_PATH_LENGTH;

/** A long path becomes its two ends, as two paths, so that each hop of a proof is still an edge. */
export function shortenProof(proof: readonly Place[][]): PathPlace[][] {
  return proof.flatMap((path) =>
    isLong(path) ? [path.slice(0, END_LENGTH), markEnd(path.slice(-END_LENGTH), path.length)] : [path],
  );
}

/**
 * Shortens findings as they leave the engine, once their whole proofs have been verified. Give it the most urgent first.
 * An affected place on omitted steps is listed by the detector's first finding that affects it, and counted by the rest.
 */
export function createShortener(): <Found extends Finding>(finding: Found) => Found {
  const recordsOf = memoize((_detector: string) =>
    memoize((_asset: string): AssetRecord => ({ listed: new Set() })),
  );

  return (finding) => {
    if (!finding.proof.some(isLong)) return finding;
    const proof = shortenProof(finding.proof);
    const recordOf = recordsOf(finding.detector);
    for (const path of finding.proof.filter(isLong))
      for (const { asset } of path) recordOf(asset).omittedBy = finding;
    for (const { asset } of [finding, ...proof.flat()]) recordOf(asset).omittedBy = undefined;

    const affected = finding.affected.filter(({ asset, column }) => {
      const { omittedBy, listed } = recordOf(asset);
      return omittedBy !== finding || !listed.has(column);
    });
    for (const { asset, column } of affected) recordOf(asset).listed.add(column);
    const affectedOmitted = finding.affected.length - affected.length;
    return { ...finding, proof, affected, ...(affectedOmitted > 0 && { affectedOmitted }) };
  };
}

export function shortenFinding(finding: Finding): Finding {
  return createShortener()(finding);
}

export function describeAffectedOmitted(places: number): string {
  return `It also affects ${count(places, 'place')} along its very long paths. Other findings of this kind list them.`;
}

/** A proof as it is read, with the two ends of a long path joined again. */
export function pathsOf({ proof }: Pick<Finding, 'proof'>): PathPlace[][] {
  const paths: PathPlace[][] = [];
  for (const path of proof) paths.push(path[0]?.omittedBefore ? [...(paths.pop() ?? []), ...path] : path);
  return paths;
}
