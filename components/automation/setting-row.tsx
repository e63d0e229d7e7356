import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface SettingRowProps {
  icon: LucideIcon;
  isOn?: boolean;
  title: string;
  lines: string[];
  /** Its buttons. */
  children?: ReactNode;
}

export function SettingRow({ icon: Icon, isOn, title, lines, children }: SettingRowProps): ReactNode {
  return (
    <div className="flex items-center gap-3 px-4 py-3 max-md:flex-wrap">
      <Icon className={isOn ? 'size-5 text-accent' : 'size-5 text-muted'} />
      <div className="wrap-anywhere min-w-0 flex-1 max-md:basis-4/5">
        <h3 className="font-medium">{title}</h3>
        {lines.map((line) => (
          <p key={line} className="text-muted">
            {line}
          </p>
        ))}
      </div>
      {children}
    </div>
  );
}
