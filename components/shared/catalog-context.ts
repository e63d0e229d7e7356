import { createContext, useContext } from 'react';
import type { CatalogView } from '@/server/core/catalogs/list-catalogs';
import type { Routes } from './routes';

export interface OpenCatalog {
  catalog: CatalogView;
  catalogId: string;
  routes: Routes;
}

export const CatalogContext = createContext<OpenCatalog | null>(null);

/** The catalog that the page belongs to. It has been scanned at least once. */
export function useCatalog(): OpenCatalog {
  const open = useContext(CatalogContext);
  if (!open) throw new Error('useCatalog needs a CatalogGate above it');
  return open;
}
