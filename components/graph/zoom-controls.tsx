import { Maximize, Minus, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '@/components/shared/ui/button';
import { Segmented } from '@/components/shared/ui/segmented';
import { capitalize } from '@/engine/base/prose';
import type { SemanticZoom } from './use-semantic-zoom';

const ZOOM_STEP = 1.3;

export function ZoomControls({ zoom }: { zoom: SemanticZoom }): ReactNode {
  return (
    <div className="ml-auto flex flex-wrap items-center gap-1">
      <Button look={zoom.isCropped ? 'plain' : 'ghost'} onClick={zoom.fitAll}>
        <Maximize /> {zoom.isCropped ? 'More lies off screen: fit all' : 'Fit all'}
      </Button>
      <IconButton
        label="Zoom out"
        className="max-md:hidden"
        onClick={() => zoom.settle(zoom.zoomedBy(1 / ZOOM_STEP))}
      >
        <Minus />
      </IconButton>
      <Segmented
        label="Detail"
        options={zoom.levels.map((value) => ({ value, label: capitalize(value) }))}
        value={zoom.picture.level}
        onChange={zoom.setLevel}
      />
      <IconButton
        label="Zoom in"
        className="max-md:hidden"
        onClick={() => zoom.settle(zoom.zoomedBy(ZOOM_STEP))}
      >
        <Plus />
      </IconButton>
    </div>
  );
}
