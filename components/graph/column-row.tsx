import clsx from 'clsx';
import { ShieldCheck, ShieldOff, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { TONES } from '@/components/shared/ui/chip';
import { placeKey } from '@/engine/catalog/place';
import type { Row } from '@/engine/reports/views/graph-view';
import { EFFECT_LOOKS, EffectIcon } from './effect-looks';
import { CARD } from './geometry';
import { useGraph } from './graph-context';
import { RowName } from './node-parts';

export function ColumnRow({ asset, row, isLit }: { asset: string; row: Row; isLit: boolean }): ReactNode {
  const { focus, flagged, choosePlace } = useGraph();
  const place = { asset, column: row.name };
  const isFocus = focus !== undefined && placeKey(focus) === placeKey(place);
  const look = row.effect && EFFECT_LOOKS[row.effect];
  const isFlagged = flagged?.has(placeKey(place));
  const LabelIcon = row.label?.meaning === 'not-personal' ? ShieldOff : ShieldCheck;
  return (
    <button
      type="button"
      title={[row.name, row.type, row.label?.name].filter(Boolean).join(' · ')}
      aria-current={isFocus || undefined}
      onClick={() => choosePlace(place)}
      style={{ height: CARD.row }}
      className={clsx(
        'flex w-full items-center gap-1.5 px-2.5 text-left -outline-offset-2 hover:underline',
        isFocus && 'bg-accent-solid font-medium text-white',
        isFlagged && 'bg-high-soft text-high',
        look && TONES[look.tone],
        isLit && !isFocus && !isFlagged && !look && 'bg-accent-soft',
      )}
    >
      <RowName name={row.name} />
      {row.label && (
        <LabelIcon
          role="img"
          aria-label={`Labelled ${row.label.name}`}
          className={clsx('size-3', !isFocus && 'text-good')}
        />
      )}
      {isFlagged && <TriangleAlert role="img" aria-label="Affected" className="size-3" />}
      {row.effect && <EffectIcon effect={row.effect} />}
    </button>
  );
}
