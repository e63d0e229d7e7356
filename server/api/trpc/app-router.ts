import { approvalsRouter } from './approvals-router';
import { assistantRouter } from './assistant-router';
import { auditRouter } from './audit-router';
import { catalogsRouter } from './catalogs-router';
import { commentsRouter } from './comments-router';
import { contractsRouter } from './contracts-router';
import { findingsRouter } from './findings-router';
import { fixesRouter } from './fixes-router';
import { graphRouter } from './graph-router';
import { mailRouter } from './mail-router';
import { modelsRouter } from './models-router';
import { operationsRouter } from './operations-router';
import { policyRouter } from './policy-router';
import { privacyRouter } from './privacy-router';
import { reportRouter } from './report-router';
import { reviewsRouter } from './reviews-router';
import { rulesRouter } from './rules-router';
import { teamRouter } from './team-router';
import { tokensRouter } from './tokens-router';
import { router } from './trpc';
import { warehouseRouter } from './warehouse-router';

export const appRouter = router({
  approvals: approvalsRouter,
  audit: auditRouter,
  catalogs: catalogsRouter,
  comments: commentsRouter,
  findings: findingsRouter,
  graph: graphRouter,
  policy: policyRouter,
  privacy: privacyRouter,
  report: reportRouter,
  reviews: reviewsRouter,
  rules: rulesRouter,
  assistant: assistantRouter,
  contracts: contractsRouter,
  fixes: fixesRouter,
  mail: mailRouter,
  models: modelsRouter,
  operations: operationsRouter,
  team: teamRouter,
  tokens: tokensRouter,
  warehouse: warehouseRouter,
});

export type AppRouter = typeof appRouter;
