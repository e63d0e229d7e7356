import { catalogsRouter } from './catalogs-router';
import { findingsRouter } from './findings-router';
import { graphRouter } from './graph-router';
import { policyRouter } from './policy-router';
import { router } from './trpc';

export const appRouter = router({
  catalogs: catalogsRouter,
  findings: findingsRouter,
  graph: graphRouter,
  policy: policyRouter,
});

export type AppRouter = typeof appRouter;
