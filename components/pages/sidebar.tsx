import { useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import {
  BadgeCheck,
  Brain,
  CalendarClock,
  ChevronsUpDown,
  CircleAlert,
  ClipboardList,
  Database,
  FileChartColumn,
  Fingerprint,
  GitCompareArrows,
  Inbox,
  Keyboard,
  KeyRound,
  LayoutDashboard,
  type LucideIcon,
  Mail,
  Moon,
  Scale,
  ScrollText,
  Search,
  ShieldCheck,
  SlidersHorizontal,
  Sparkles,
  Stamp,
  Sun,
  UserRound,
  UserSearch,
  Users,
  Waypoints,
} from 'lucide-react';
import Link from 'next/link';
import { usePathname, useRouter } from 'next/navigation';
import { useTheme } from 'next-themes';
import { type ReactNode, useState } from 'react';
import { useHotkeys } from 'react-hotkeys-hook';
import { useWatchWrites } from '@/components/approvals/use-write-progress';
import { useCatalogs, useCurrentCatalog, useRefreshAfterScans } from '@/components/catalogs/use-catalogs';
import { useStatusCounts } from '@/components/findings/use-status-counts';
import { useTRPC } from '@/components/shared/api/trpc';
import { SearchDialog } from '@/components/shared/place-search';
import {
  CATALOGS_ROUTE,
  EMAIL_ROUTE,
  MEASURE_ROUTE,
  MY_FINDINGS_ROUTE,
  routesOf,
  TEAM_ROUTE,
  TOKENS_ROUTE,
} from '@/components/shared/routes';
import { IconButton } from '@/components/shared/ui/button';
import { Key } from '@/components/shared/ui/chip';
import { Picker } from '@/components/shared/ui/picker';
import { useShortcut } from '@/components/shared/ui/use-shortcut';
import { useSession } from '@/components/shared/use-session';
import { PersonMenu } from '@/components/team/auth/person-menu';
import { count as countOf, formatNumber } from '@/engine/base/prose';
import type { CatalogView } from '@/server/core/catalogs/list-catalogs';
import { ShortcutsDialog } from './shortcuts-dialog';

const ITEM_CLASS =
  'flex h-8 w-full items-center gap-2.5 rounded-md px-2.5 font-medium max-md:h-10 md:[@media(max-height:800px)]:h-7';

interface SidebarProps {
  /** Only a phone folds it. It stays mounted, since it watches scans and writes. */
  isFolded: boolean;
  onFollowLink(): void;
}

export function Sidebar({ isFolded, onFollowLink }: SidebarProps): ReactNode {
  useRefreshAfterScans();
  const catalog = useCurrentCatalog();
  const { hasSignIn, person } = useSession();
  const { resolvedTheme, setTheme } = useTheme();
  const [showsShortcuts, setShowsShortcuts] = useState(false);
  useShortcut('?', () => setShowsShortcuts(true));

  return (
    <nav
      aria-label="Main"
      onClickCapture={({ target }) => target instanceof Element && target.closest('a') && onFollowLink()}
      className={clsx(
        'flex flex-col gap-0.5 overflow-y-auto scroll-pb-16 px-2.5 *:shrink-0 max-md:flex-1 max-md:pt-2.5 md:w-50 md:shrink-0',
        isFolded && 'max-md:hidden',
      )}
    >
      <div className="max-md:hidden">
        <HomeLink />
      </div>
      {catalog && <CatalogLinks catalog={catalog} />}
      <NavLink href={MEASURE_ROUTE} icon={Fingerprint} label="Measure a file" />
      <NavLink href={CATALOGS_ROUTE} icon={Database} label="Catalogs" />
      <NavLink href={TEAM_ROUTE} icon={Users} label="Team" />
      {hasSignIn && <NavLink href={EMAIL_ROUTE} icon={Mail} label="Email" />}
      {hasSignIn && <NavLink href={TOKENS_ROUTE} icon={KeyRound} label="API tokens" />}
      <div className="sticky bottom-0 mt-auto flex items-center gap-0.5 bg-canvas py-2">
        {hasSignIn && person && <PersonMenu person={person} />}
        <IconButton
          label="Switch between light and dark"
          onClick={() => setTheme(resolvedTheme === 'dark' ? 'light' : 'dark')}
        >
          <Moon className="in-[.dark]:hidden" />
          <Sun className="not-in-[.dark]:hidden" />
        </IconButton>
        <IconButton label="Keyboard shortcuts" onClick={() => setShowsShortcuts(true)}>
          <Keyboard />
        </IconButton>
      </div>
      {showsShortcuts && <ShortcutsDialog onClose={() => setShowsShortcuts(false)} />}
    </nav>
  );
}

export function HomeLink(): ReactNode {
  return (
    <Link href="/" className="flex h-12 items-center gap-2 px-2 font-semibold text-[15px]">
      <span className="size-5 bg-[url(/icon.svg)]" /> Lineament
    </Link>
  );
}

function CatalogLinks({ catalog }: { catalog: CatalogView }): ReactNode {
  const router = useRouter();
  const { hasSignIn } = useSession();
  const catalogs = useCatalogs().data ?? [];
  const routes = routesOf(catalog.id);
  const counts = useStatusCounts(catalog.id);
  const progress = useWatchWrites(catalog.id);
  const [isSearching, setIsSearching] = useState(false);
  useHotkeys('mod+k', () => setIsSearching(true), { preventDefault: true, enableOnFormTags: true });

  return (
    <>
      <Picker
        label="Catalog"
        options={catalogs.map(({ id, name }) => ({ value: id, label: name }))}
        chosen={[catalog.id]}
        onPick={(id) => router.push(routesOf(id).overview)}
      >
        <button
          type="button"
          title="Switch catalog"
          className={clsx(ITEM_CLASS, 'mb-2 border bg-surface hover:bg-hover')}
        >
          <span className="flex-1 truncate text-left">{catalog.name}</span>
          <ChevronsUpDown className="text-muted" />
        </button>
      </Picker>
      <button
        type="button"
        onClick={() => setIsSearching(true)}
        className={clsx(ITEM_CLASS, 'text-muted hover:bg-hover hover:text-ink')}
      >
        <Search /> <span className="flex-1 text-left">Search</span>
        <Key>{/Mac/.test(navigator.userAgent) ? '⌘ K' : 'Ctrl K'}</Key>
      </button>
      {hasSignIn && <MyFindingsLink />}
      <NavLink href={routes.overview} icon={LayoutDashboard} label="Overview" />
      <NavLink
        href={routes.inbox()}
        alsoUnder={routes.finding('')}
        icon={Inbox}
        label="Inbox"
        count={counts?.attention}
      />
      <NavLink href={routes.approvals} icon={Stamp} label="Approvals" count={progress?.waiting} />
      {progress?.failed ? (
        <Link
          href={`${routes.approvals}?view=failed`}
          className="flex items-center gap-2.5 px-2.5 py-1 text-critical text-xs underline"
        >
          <CircleAlert /> {countOf(progress.failed, 'approval')} failed
        </Link>
      ) : null}
      <NavLink href={routes.lineage()} icon={Waypoints} label="Lineage" />
      <NavLink
        href={routes.changes()}
        alsoUnder={routes.review('')}
        icon={GitCompareArrows}
        label="Changes"
      />
      <NavLink href={routes.personalData} icon={ShieldCheck} label="Personal data" />
      <NavLink href={routes.rules} icon={Scale} label="Rules" />
      <NavLink href={routes.subject()} icon={UserSearch} label="Find a person" />
      <NavLink href={routes.record} icon={ClipboardList} label="Processing record" />
      <NavLink href={routes.models} icon={Brain} label="Models" />
      <hr className="mx-2 my-2" />
      <NavLink href={routes.report} icon={FileChartColumn} label="Report" />
      <NavLink href={routes.trackRecord} icon={BadgeCheck} label="Track record" />
      <NavLink href={routes.audit} icon={ScrollText} label="Audit trail" />
      <NavLink href={routes.assistant} icon={Sparkles} label="Assistant" />
      <NavLink href={routes.policy} icon={SlidersHorizontal} label="Policy" />
      <NavLink href={routes.automation} icon={CalendarClock} label="Automation" />
      <hr className="mx-2 my-2" />
      {isSearching && <SearchDialog catalogId={catalog.id} onClose={() => setIsSearching(false)} />}
    </>
  );
}

function MyFindingsLink(): ReactNode {
  const workload = useQuery(useTRPC().findings.myWorkload.queryOptions()).data;
  return <NavLink href={MY_FINDINGS_ROUTE} icon={UserRound} label="My findings" count={workload?.open} />;
}

interface NavLinkProps {
  href: string;
  alsoUnder?: string;
  icon: LucideIcon;
  label: string;
  count?: number;
}

function NavLink({ href, alsoUnder, icon: Icon, label, count }: NavLinkProps): ReactNode {
  const path = usePathname();
  const isCurrent = path === href || (alsoUnder !== undefined && path.startsWith(alsoUnder));
  return (
    <Link
      href={href}
      aria-current={isCurrent ? 'page' : undefined}
      className={clsx(
        ITEM_CLASS,
        isCurrent ? 'bg-accent-soft text-accent' : 'text-muted hover:bg-hover hover:text-ink',
      )}
    >
      <Icon /> <span className="flex-1">{label}</span>
      {count ? <span className="text-xs tabular-nums">{formatNumber(count)}</span> : null}
    </Link>
  );
}
