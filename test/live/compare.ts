// Runs the same steps on the stand-in and on a server, and compares what each shows.
import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { keyAspectOf } from '@/engine/catalog/aspects/key-aspect';
import { entityTypeOf } from '@/engine/catalog/aspects/urn';
import { aspects } from '../records';
import { startStandIn, TOKEN } from '../stand-in';
import { READ_STEPS } from './read-steps';
import { openSession } from './session';
import { writeSteps } from './write-steps';

/**
 * A step is `{ name, act(session), observe(session, acted) }`, and `act` is optional. `act` runs once. `observe`
 * runs until the server agrees with the stand-in or patience ends, so it must change nothing, and return nothing
 * that depends on the clock or on other people's assets.
 */
const stepsFor = ({ names, now }) => [...READ_STEPS, ...writeSteps(names, now)];

async function run({ act, observe }, session, isAccepted) {
  try {
    const acted = await act?.(session);
    // As JSON, where a field that is undefined is the same as none.
    return await session.until(
      async () => JSON.parse(JSON.stringify((await observe(session, acted)) ?? null)),
      isAccepted,
    );
  } catch (error) {
    return { failure: error.message };
  }
}

/** Returns what could not be deleted. */
async function cleanUp({ client, names, hardDelete }) {
  const left = [];
  const isProperty = (urn) => entityTypeOf(urn) === 'structuredProperty';
  // Properties go last, once nothing has a value of them.
  for (const urn of Object.values(names).sort((a, b) => isProperty(a) - isProperty(b))) {
    const type = entityTypeOf(urn);
    const exists = async () => (await client.batchGet(type, [urn], [keyAspectOf(type)])).length > 0;
    try {
      if (!(await exists())) continue;
      // DataHub deletes a property only once it is soft-deleted.
      if (isProperty(urn)) await client.upsert(aspects(urn, { status: { removed: true } }));
      await hardDelete(urn);
      if (await exists()) left.push({ urn, reason: 'It is still there after its deletion.' });
    } catch (error) {
      left.push({ urn, reason: error.message });
    }
  }
  return left;
}

/** Each result is `{ name, expected, actual, isSame }`. An aborted run still cleans up. */
export async function compareWithStandIn(connection, { patience, signal, onResult }) {
  const shared = { id: `lineament_live_${randomBytes(4).toString('hex')}`, now: Date.now(), signal };
  const live = await openSession(connection, { ...shared, patience });
  const { version, isCloud } = live.client.server ?? {};
  const standIn = await startStandIn([], { version: version ?? undefined, front: isCloud ? 'cloud' : 'gms' });
  standIn.feed.isGranted = true;
  const results = [];
  try {
    const model = await openSession({ url: standIn.url, token: TOKEN }, { ...shared, patience: 0 });
    for (const step of stepsFor(live)) {
      if (signal?.aborted) break;
      const expected = await run(step, model);
      const actual = await run(step, live, (answer) => isDeepStrictEqual(answer, expected));
      results.push({
        name: step.name,
        expected,
        actual,
        isSame: isDeepStrictEqual(actual, expected) && !actual?.failure,
      });
      onResult?.(results.at(-1));
    }
  } finally {
    await standIn.stop();
  }
  return { version, results, left: await cleanUp(live) };
}
