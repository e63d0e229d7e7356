import { useRouter } from 'next/navigation';
import { parseAsBoolean, parseAsInteger, useQueryStates } from 'nuqs';
import { type ReactNode, useMemo } from 'react';
import { GraphPanel } from '@/components/graph/graph-panel';
import { highlightPath, keepOnly } from '@/components/graph/narrow-view';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { count } from '@/engine/base/prose';
import type { Finding } from '@/engine/findings/finding';
import { pathsOf } from '@/engine/findings/shorten-findings';
import type { GraphView } from '@/engine/reports/views/graph-view';

export const PROOF_PARAMETERS = { path: parseAsInteger, all: parseAsBoolean.withDefault(false) };

/** A proof of more paths than this is a wall of lines, so it opens on a few. */
const MAX_PATHS = 30;
const PREVIEW_PATHS = 10;

export function ProofGraph({
  finding,
  view,
  flagged,
}: {
  finding: Finding;
  view: GraphView;
  flagged: ReadonlySet<string>;
}): ReactNode {
  const { routes } = useCatalog();
  const router = useRouter();
  const [{ path: index, all }, update] = useQueryStates(PROOF_PARAMETERS);
  const proof = useMemo(() => pathsOf(finding), [finding]);
  const path = index === null ? undefined : proof[index];
  const isAbridged = proof.length > MAX_PATHS && !all;
  const drawn = useMemo(() => {
    const base = isAbridged ? keepOnly(view, path ? [path] : proof.slice(0, PREVIEW_PATHS)) : view;
    return path ? highlightPath(base, path) : base;
  }, [view, proof, path, isAbridged]);

  return (
    <GraphPanel
      view={drawn}
      whole={view}
      flagged={flagged}
      fitsContent
      fileName={`finding-${finding.id}`}
      onChoosePlace={(place) => router.push(routes.lineage(place))}
      toolbar={
        <>
          <h2 className="font-semibold">Proof</h2>
          {isAbridged && !path && <p className="text-muted">The first {PREVIEW_PATHS} paths are drawn.</p>}
          {(path || isAbridged) && (
            <Button onClick={() => update({ path: null, all: isAbridged })}>
              Light all {count(proof.length, 'path')}
            </Button>
          )}
        </>
      }
    />
  );
}
