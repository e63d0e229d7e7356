import { approvalsRouter } from './approvals-router';
import { auditRouter } from './audit-router';
import { catalogsRouter } from './catalogs-router';
import { findingsRouter } from './findings-router';
import { graphRouter } from './graph-router';
import { policyRouter } from './policy-router';
import { router } from './trpc';

export const appRouter = router({
  approvals: approvalsRouter,
  audit: auditRouter,
  catalogs: catalogsRouter,
  findings: findingsRouter,
  graph: graphRouter,
  policy: policyRouter,
});

export type AppRouter = typeof appRouter;
