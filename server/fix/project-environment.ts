const OWN = /^(LINEAMENT_|DATABASE_URL$|DATAHUB_GMS_TOKEN$)/;

/** For dbt and git. A project's macros and hooks can read every variable, so Lineament's secrets are left out. */
export function projectEnvironment(more: Record<string, string | undefined>): NodeJS.ProcessEnv {
  const env = { ...process.env, ...more };
  for (const name of Object.keys(env)) if (OWN.test(name)) delete env[name];
  return env;
}
