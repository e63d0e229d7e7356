import Link from 'next/link';
import type { ReactNode } from 'react';
import { EffectIcon } from '@/components/graph/effect-looks';
import { useCatalog } from '@/components/shared/catalog-context';
import { WholeName } from '@/components/shared/ui/whole-name';
import { count } from '@/engine/base/prose';
import { MANY_ASSETS } from '@/engine/change/answer';
import type { AffectedRow } from '@/engine/reports/affected-list';
import { AFFECTED_LIST_ID } from './affected-list';

const MAX_NAMED = 12;

/** Under a large answer, the names of the assets that feel the change first. */
export function FirstAssets({ rows }: { rows: readonly AffectedRow[] }): ReactNode {
  const { routes } = useCatalog();
  if (rows.length < MANY_ASSETS) return null;
  const first = rows.filter(({ stage }) => stage === 'first');
  return (
    <ul aria-label="The first to be hit" className="flex flex-wrap items-center gap-1.5 py-1">
      {(first.length <= MAX_NAMED ? first : []).map(({ urn, asset, effect }) => (
        <li key={urn} className="min-w-0">
          <Link
            href={routes.asset(urn)}
            prefetch={false}
            className="flex items-center gap-1.5 rounded-md border px-2 py-0.5 font-medium hover:bg-hover"
          >
            <EffectIcon effect={effect} />
            <WholeName>
              {asset?.qualifier ? `${asset.name} (${asset.qualifier})` : (asset?.name ?? urn)}
            </WholeName>
          </Link>
        </li>
      ))}
      <li>
        <button
          type="button"
          className="py-0.5 text-accent hover:underline"
          onClick={() => document.getElementById(AFFECTED_LIST_ID)?.scrollIntoView()}
        >
          List all {count(rows.length, 'affected asset')}
        </button>
      </li>
    </ul>
  );
}
