import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '@/components/shared/ui/button';
import { CappedList } from '@/components/shared/ui/capped';
import { Section } from '@/components/shared/ui/section';
import { type Correction, describeCorrection } from '@/engine/policy/corrections';

/** The classes that people have confirmed or corrected in the register. */
export function ClassList({
  classes,
  onChange,
}: {
  classes: Correction[];
  onChange(classes: Correction[]): void;
}): ReactNode {
  if (classes.length === 0) return null;
  return (
    <Section title="Confirmed classes">
      <CappedList label="Confirmed classes" items={classes.map(describeCorrection)} max={10}>
        {(text, index) => (
          <li key={index} className="flex items-center justify-between gap-3 py-2 pr-2 pl-4">
            <span className="wrap-anywhere">{text}</span>
            <IconButton label={`Forget that ${text}`} onClick={() => onChange(classes.toSpliced(index, 1))}>
              <Trash2 />
            </IconButton>
          </li>
        )}
      </CappedList>
    </Section>
  );
}
