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
import type { DataClass } from '@/engine/privacy/data-classes';

export const CLASS_ICONS: Record<DataClass, LucideIcon> = {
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
