// The rows that every engine counts, with each thing that engines compare in their own way.
import { times } from '../tables';
import { seeded } from '../warehouse';

export const PEOPLE_COLUMNS = [
  { name: 'patient_id', type: 'looseText' },
  { name: 'zip_code', type: 'looseText' },
  { name: 'birth_date', type: 'date' },
  { name: 'seen_at', type: 'timestamp' },
  { name: 'salary', type: 'whole' },
  { name: 'latitude', type: 'decimal' },
  { name: 'gender', type: 'looseText' },
  { name: 'diagnosis', type: 'looseText' },
];

/** Four values, which a collation that ignores case and accents takes for one. None is rare enough to be merged in a file. */
const GENDERS = ['mere', 'Mere', 'mère', 'MÈRE'];
const DIAGNOSES = ['illness-a', 'ILLNESS A', 'illness.a ', 'illness-b', 'illness-c', 'N/A', '', null];
/** An engine that rounds a quotient would put these in the next band. */
const EDGES = [-1, 0, 19_999, 20_000, 99_999];

const pick = seeded(5);
const padded = (text) => [text, text, `${text} `, ` ${text}  `][pick(4)];
const blank = () => [null, '', ' '][pick(3)];

const persons = times(300, (id) => ({
  zip: id % 50 === 0 ? null : `0${21 + pick(2)}${pick(2)}${pick(3)}`,
  born: id % 60 === 1 ? null : `${1958 + pick(25)}-0${1 + pick(3)}-${10 + pick(19)}`,
  salary: id % 70 === 2 ? null : (EDGES[id - 10] ?? pick(90_000) - 14_000),
  gender: id % 75 === 3 ? null : GENDERS[id % 4],
}));

/** Two visits by each person. Some have moved between them, and some rows name nobody. */
export const PEOPLE = times(600, (at) => {
  const id = at % 300;
  const { born, salary, gender } = persons[id];
  const { zip } = at % 41 === 0 ? persons[pick(300)] : persons[id];
  return {
    patient_id: at % 37 === 0 ? [blank(), 'unknown'][pick(2)] : padded(`${'Pp'[pick(2)]}-${id}`),
    zip_code: zip === null ? blank() : padded(zip),
    birth_date: born,
    seen_at: `${['2019-12-31', '2020-01-01', '2020-02-29'][pick(3)]} ${['00:00:00', '23:59:59'][pick(2)]}`,
    salary,
    latitude: (pick(60) - 30) / 100,
    gender: gender === null ? blank() : padded(gender),
    diagnosis: DIAGNOSES[pick(DIAGNOSES.length)],
  };
});
