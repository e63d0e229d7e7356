import { BookMarked, ShieldCheck, Tag } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LabelView } from '@/engine/reports/views/asset-detail';
import { Chip } from './ui/chip';

export function LabelChips({ labels }: { labels: readonly LabelView[] }): ReactNode {
  return (
    <span className="flex flex-wrap gap-1">
      {labels.map(({ urn, name, kind, meaning }) => {
        const kindIcon = kind === 'tag' ? Tag : BookMarked;
        const isPersonal = meaning === 'personal';
        return (
          <Chip
            key={urn}
            tone={isPersonal ? 'good' : 'neutral'}
            icon={isPersonal ? ShieldCheck : kindIcon}
            title={`${name} (${kind})`}
          >
            <span className="truncate">{name}</span>
          </Chip>
        );
      })}
    </span>
  );
}
