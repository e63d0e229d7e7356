import { startEngine } from './engines';
import { generateView } from './generate-view';
import { judgeView, type Trial } from './judge-view';
import type { Platform } from './tables';

export interface Judged extends Trial {
  seed: number;
  sql: string;
}

export async function runOracle(platform: Platform, seeds: readonly number[]): Promise<Judged[]> {
  const engine = await startEngine(platform);
  const trials: Judged[] = [];
  for (const seed of seeds) {
    const sql = generateView(platform, seed);
    for (const trial of (await judgeView(sql, platform, engine)) ?? []) trials.push({ ...trial, seed, sql });
  }
  await engine.close();
  return trials;
}

/** The engine shows harm, and Lineament saw none. */
export const isMissed = ({ truth, answer }: Trial): boolean => truth !== 'same' && answer === 'same';

/** Lineament says that the view fails, and it gives the very same rows. */
export const isFalseBreak = ({ truth, answer }: Trial): boolean => truth === 'same' && answer === 'fails';

export function describeTrial({ seed, question, variant, truth, answer, sql }: Judged): string {
  return `Seed ${seed}, ${question} ${variant.table}.${variant.column}: the engine says "${truth}", Lineament "${answer}"\n${sql}\n`;
}
