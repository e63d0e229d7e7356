import { router } from './trpc';

export const fixesRouter = router({});
