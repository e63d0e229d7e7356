import {
  Banknote,
  Briefcase,
  Cake,
  CircleDashed,
  FileText,
  Fingerprint,
  KeyRound,
  type LucideIcon,
  MapPin,
  ShieldAlert,
  Smartphone,
  Users,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { CLASS_NAMES, type DataClass } from '@/engine/privacy/data-classes';

const ICONS: Record<DataClass, LucideIcon> = {
  identifier: Fingerprint,
  key: KeyRound,
  location: MapPin,
  'birth-date': Cake,
  demographic: Users,
  occupation: Briefcase,
  special: ShieldAlert,
  financial: Banknote,
  device: Smartphone,
  content: FileText,
  other: CircleDashed,
};

export function ClassMark({ dataClass }: { dataClass: DataClass }): ReactNode {
  const Icon = ICONS[dataClass];
  return (
    <span className="inline-flex items-center gap-1.5 whitespace-nowrap">
      <Icon className="size-3.5 shrink-0 opacity-70" />
      {CLASS_NAMES[dataClass]}
    </span>
  );
}
