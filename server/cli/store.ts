import type { Store } from '@/server/platform/db/stored-data';
import { homeFolder } from '@/server/platform/home';

/** Where a console that was started with this environment keeps its data. */
export function storeOfProcess(): Store {
  const { DATABASE_URL, LINEAMENT_SECRET_KEY } = process.env;
  return {
    home: homeFolder(),
    databaseUrl: DATABASE_URL || undefined,
    secretKey: LINEAMENT_SECRET_KEY || undefined,
  };
}
