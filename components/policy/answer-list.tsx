import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '@/components/shared/ui/button';
import { CappedList } from '@/components/shared/ui/capped';
import { Section } from '@/components/shared/ui/section';

interface AnswerListProps<Answer> {
  title: string;
  answers: Answer[];
  describe(answer: Answer): string;
  onChange(answers: Answer[]): void;
}

/** What people have told Lineament on other pages, such as a column's class, to be taken back here. */
export function AnswerList<Answer>({
  title,
  answers,
  describe,
  onChange,
}: AnswerListProps<Answer>): ReactNode {
  if (answers.length === 0) return null;
  return (
    <Section title={title}>
      <CappedList label={title} items={answers.map(describe)} max={10}>
        {(text, index) => (
          <li key={index} className="flex items-center justify-between gap-3 py-2 pr-2 pl-4">
            <span className="wrap-anywhere">{text}</span>
            <IconButton label={`Forget that ${text}`} onClick={() => onChange(answers.toSpliced(index, 1))}>
              <Trash2 />
            </IconButton>
          </li>
        )}
      </CappedList>
    </Section>
  );
}
