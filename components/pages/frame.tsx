import clsx from 'clsx';
import { Menu, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useHotkeys } from 'react-hotkeys-hook';
import { KeptMeasurePage } from '@/components/measure/kept-measure-page';
import { Button } from '@/components/shared/ui/button';
import { useOnChange } from '@/components/shared/ui/use-on-change';
import { HomeLink, Sidebar } from './sidebar';

/** The sidebar beside a page. On a phone it folds behind a button, and takes the page's place when it opens. */
export function Frame({ path, children }: { path: string; children: ReactNode }): ReactNode {
  const [isMenuOpen, setIsMenuOpen] = useState(false);
  const closeMenu = (): void => setIsMenuOpen(false);
  useOnChange(path, closeMenu);
  useHotkeys('escape', closeMenu, { enabled: isMenuOpen });
  return (
    <div className="flex h-dvh max-md:flex-col print:block print:h-auto print:[&>nav]:hidden">
      <header className="flex shrink-0 items-center justify-between border-b px-3 md:hidden print:hidden">
        <HomeLink />
        <Button look="ghost" aria-expanded={isMenuOpen} onClick={() => setIsMenuOpen(!isMenuOpen)}>
          {isMenuOpen ? <X /> : <Menu />} Menu
        </Button>
      </header>
      <Sidebar isFolded={!isMenuOpen} onFollowLink={closeMenu} />
      <main
        className={clsx(
          'relative flex min-h-0 min-w-0 flex-1 flex-col bg-surface max-md:overflow-y-auto md:border-l print:block print:overflow-visible print:border-0',
          isMenuOpen && 'max-md:hidden',
        )}
      >
        {children}
        <KeptMeasurePage />
      </main>
    </div>
  );
}
