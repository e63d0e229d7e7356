import { router } from './trpc';

export const contractsRouter = router({});
