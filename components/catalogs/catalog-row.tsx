import { FileJson, FileUp, FlaskConical, Lock, Plug, Settings2, Trash2, Users } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { routesOf } from '@/components/shared/routes';
import { Button, IconButton } from '@/components/shared/ui/button';
import { Chip } from '@/components/shared/ui/chip';
import { Notice } from '@/components/shared/ui/notice';
import { TimeAgo } from '@/components/shared/ui/time';
import { useSession } from '@/components/shared/use-session';
import { count, listOf } from '@/engine/base/prose';
import type { CatalogView } from '@/server/core/catalogs/list-catalogs';
import { AccessDialog } from './access-dialog';
import { describeFeed } from './describe-feed';
import { FeedChip } from './feed-chip';
import { ImportDialog } from './import-dialog';
import { RescanButton, ScanStatus } from './scan-status';
import { RemoveDialog, SettingsDialog } from './settings-dialog';
import { isScanning } from './use-catalogs';

const ICONS = { datahub: Plug, export: FileJson, demo: FlaskConical };
const DIALOGS = {
  import: ImportDialog,
  access: AccessDialog,
  settings: SettingsDialog,
  remove: RemoveDialog,
};

export function CatalogRow({ catalog }: { catalog: CatalogView }): ReactNode {
  const [dialog, setDialog] = useState<keyof typeof DIALOGS | null>(null);
  const { hasSignIn } = useSession();
  const OpenDialog = dialog && DIALOGS[dialog];
  const Icon = ICONS[catalog.kind];
  const { goodScan, feed } = catalog;
  return (
    <li className="space-y-3 p-4">
      <div className="flex items-center gap-2 max-md:flex-wrap max-md:gap-x-0.5">
        <span className="mr-1 rounded-lg border bg-canvas p-2.5 text-muted max-md:mr-2.5">
          <Icon className="size-4" />
        </span>
        <div className="min-w-0 flex-1 max-md:basis-3/4">
          <div className="flex flex-wrap items-center gap-x-2">
            <Link href={routesOf(catalog.id).overview} className="min-w-0 font-semibold hover:underline">
              {catalog.name}
            </Link>
            {catalog.isLimited && (
              <Chip>
                <Lock className="size-3" /> Members only
              </Chip>
            )}
            <FeedChip catalog={catalog} />
          </div>
          <p className="truncate text-muted">
            {catalog.kind === 'demo'
              ? 'An invented credit union, with faults planted in it'
              : (catalog.url ?? listOf(catalog.fileNames))}
          </p>
          {goodScan && (
            <p className="text-muted">
              {count(goodScan.size.datasets, 'dataset')} · {count(goodScan.size.columns, 'column')} · scanned{' '}
              <TimeAgo at={goodScan.at} />
            </p>
          )}
        </div>
        {catalog.kind === 'export' && (
          <Button needs="scan" disabled={isScanning(catalog)} onClick={() => setDialog('import')}>
            <FileUp /> Newer export
          </Button>
        )}
        <RescanButton catalog={catalog} />
        {hasSignIn && (
          <IconButton
            needs="administer"
            label={`Who sees ${catalog.name}`}
            onClick={() => setDialog('access')}
          >
            <Users />
          </IconButton>
        )}
        <IconButton
          needs="administer"
          label={`Settings of ${catalog.name}`}
          onClick={() => setDialog('settings')}
        >
          <Settings2 />
        </IconButton>
        <IconButton needs="administer" label={`Remove ${catalog.name}`} onClick={() => setDialog('remove')}>
          <Trash2 />
        </IconButton>
      </div>
      {feed && 'problem' in feed && <Notice>{describeFeed(feed).detail}</Notice>}
      <ScanStatus catalog={catalog} />
      {OpenDialog && <OpenDialog catalog={catalog} onClose={() => setDialog(null)} />}
    </li>
  );
}
