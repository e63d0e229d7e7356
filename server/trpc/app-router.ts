import { approvalsRouter } from './approvals-router';
import { auditRouter } from './audit-router';
import { catalogsRouter } from './catalogs-router';
import { findingsRouter } from './findings-router';
import { graphRouter } from './graph-router';
import { policyRouter } from './policy-router';
import { router } from './trpc';
import { warehouseRouter } from './warehouse-router';

export const appRouter = router({
  approvals: approvalsRouter,
  audit: auditRouter,
  catalogs: catalogsRouter,
  findings: findingsRouter,
  graph: graphRouter,
  policy: policyRouter,
  warehouse: warehouseRouter,
});

export type AppRouter = typeof appRouter;
