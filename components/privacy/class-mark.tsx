import type { ReactNode } from 'react';
import { CLASS_ICONS } from '@/components/shared/class-icons';
import { CLASS_NAMES, type DataClass } from '@/engine/privacy/data-classes';

export function ClassMark({ dataClass }: { dataClass: DataClass }): ReactNode {
  const Icon = CLASS_ICONS[dataClass];
  return (
    <span className="inline-flex items-center gap-1.5 whitespace-nowrap">
      <Icon className="size-3.5 shrink-0 opacity-70" />
      {CLASS_NAMES[dataClass]}
    </span>
  );
}
