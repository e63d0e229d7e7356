import { router } from './trpc';

export const assistantRouter = router({});
