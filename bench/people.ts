import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';

export const PEOPLE_COLUMNS = ['postcode', 'born', 'gender', 'occupation', 'marital_status'];

/** With birth years there are 288,000 possible groups. With birth dates nearly everyone is unique. */
export type Births = 'years' | 'dates';

const OCCUPATIONS = [
  'nurse',
  'teacher',
  'software engineer',
  'driver',
  'clerk',
  'farmer',
  'retired',
  'sales assistant',
];
const STATUSES = ['single', 'married', 'divorced', 'widowed', 'separated'];
const DAYS = Array.from({ length: 60 * 365 }, (_, day) =>
  new Date(Date.UTC(1945, 0, day + 1)).toISOString().slice(0, 10),
);
const ROWS_PER_PIECE = 10_000;

/** The histogram of group sizes, as someone who knows DuckDB would ask for it. */
export function bareQuery(path: string): string {
  return `SELECT size, count(*) FROM (
    SELECT count(*) AS size FROM read_csv('${path}', all_varchar = true) GROUP BY ${PEOPLE_COLUMNS}
  ) GROUP BY size`;
}

/** Writes the same synthetic people each time. */
export async function generatePeople(path: string, rows: number, births: Births): Promise<void> {
  const below = createDice();
  const row = (): string => {
    const born = DAYS[below(DAYS.length)]?.slice(0, births === 'years' ? 4 : 10);
    const traits = [['female', 'male'], OCCUPATIONS, STATUSES].map((values) => values[below(values.length)]);
    return `${10_000 + below(60) * 137},${born},${traits}\n`;
  };
  function* pieces(): Generator<string> {
    yield `${PEOPLE_COLUMNS}\n`;
    for (let left = rows; left > 0; left -= ROWS_PER_PIECE)
      yield Array.from({ length: Math.min(left, ROWS_PER_PIECE) }, row).join('');
  }
  await pipeline(pieces, createWriteStream(path));
}

/** A CSV of people's ages, postcodes and answers from 1 to 5. */
export function surveyOf(questions: readonly string[], rows: number): string {
  const below = createDice();
  const row = (): number[] => [20 + below(50), 10_000 + below(10), ...questions.map(() => 1 + below(5))];
  return `${[['age', 'postcode', ...questions], ...Array.from({ length: rows }, row)].join('\n')}\n`;
}

function createDice(): (sides: number) => number {
  let seed = 1;
  return (sides) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % sides;
  };
}
