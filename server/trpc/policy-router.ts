import { procedure, router } from './trpc';

export const policyRouter = router({
  current: procedure.query(({ ctx }) => ctx.policy),
});
