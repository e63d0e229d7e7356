'use client';

import { useMutation } from '@tanstack/react-query';
import { Plug } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { PageBar, PageBody } from '@/components/shared/page';
import { RequirePermission } from '@/components/shared/require-permission';
import { Button } from '@/components/shared/ui/button';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';
import { Loaded } from '@/components/shared/ui/states';
import { CatalogRow } from './catalog-row';
import { ConnectDialog } from './connect-dialog';
import { DropZone } from './drop-zone';
import { ImportDialog } from './import-dialog';
import { RemovedCatalogs } from './removed-catalogs';
import { useCatalogs } from './use-catalogs';

export function CatalogsPage(): ReactNode {
  return (
    <>
      <PageBar title="Catalogs" />
      <PageBody>
        <Loaded query={useCatalogs()}>
          {(catalogs) => (
            <div className="mx-auto max-w-4xl space-y-8 p-6">
              {catalogs.length === 0 ? (
                <div className="pt-14 text-center">
                  <h2 className="font-semibold text-2xl tracking-tight">
                    Find the faults between your tables
                  </h2>
                  <p className="mx-auto mt-2 max-w-xl text-[15px] text-muted leading-6">
                    Lineament reads a DataHub catalog, finds unlabelled personal data, unowned assets and
                    broken lineage, and shows the evidence for each on the lineage graph.
                  </p>
                </div>
              ) : (
                <ul aria-label="Catalogs" className={BOX_CLASS}>
                  {catalogs.map((catalog) => (
                    <CatalogRow key={catalog.id} catalog={catalog} />
                  ))}
                </ul>
              )}
              <Section
                title={catalogs.length === 0 ? 'Start with a catalog' : 'Add a catalog'}
                aside={!catalogs.some(({ kind }) => kind === 'demo') && <AddDemo />}
              >
                <RequirePermission permission="administer" what="Adding a catalog">
                  <AddCatalog />
                </RequirePermission>
              </Section>
              <RemovedCatalogs />
            </div>
          )}
        </Loaded>
      </PageBody>
    </>
  );
}

function AddDemo(): ReactNode {
  const addDemo = useMutation(useTRPC().catalogs.addDemo.mutationOptions());
  return (
    <Button look="ghost" needs="administer" disabled={addDemo.isPending} onClick={() => addDemo.mutate()}>
      Add the demo
    </Button>
  );
}

function AddCatalog(): ReactNode {
  const [isConnecting, setIsConnecting] = useState(false);
  const [dropped, setDropped] = useState<File[] | null>(null);
  return (
    <div className="grid min-h-40 md:grid-cols-2 gap-4">
      <button
        type="button"
        onClick={() => setIsConnecting(true)}
        className="flex flex-col items-center justify-center gap-1.5 rounded-lg border border-line-strong p-6 hover:bg-hover"
      >
        <Plug className="size-5 text-muted" />
        <span className="font-semibold">Connect DataHub</span>
        <span className="text-muted">By its address and an access token</span>
      </button>
      <DropZone onFiles={setDropped}>
        <p className="font-semibold">Import an export</p>
        <p className="text-muted">Drop DataHub's JSON files, or dbt's manifest.json and catalog.json</p>
      </DropZone>
      {isConnecting && <ConnectDialog onClose={() => setIsConnecting(false)} />}
      {dropped && <ImportDialog dropped={dropped} onClose={() => setDropped(null)} />}
    </div>
  );
}
