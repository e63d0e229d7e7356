import { type CalendarDate, dateOptionsOf, isoDate, looksLikeSerials, readDates } from '../columns/dates';
import { readNumbers } from '../columns/numbers';
import { withLeadingZeros } from '../columns/postcodes';
import type { ColumnProfile } from '../columns/profile';
import type { Remark } from '../table/spellings';
import { type Histogram, histogramOf, isWorthwhile, STEPS_BY_FORM } from './choose-steps';
import { buildLadder, type Generaliser, type Ladder, type Vocabulary } from './ladder';
import { type DateUnit, DROPPED, MERGED } from './steps';

type Described = Pick<ColumnProfile, 'name' | 'form'> & Partial<Pick<ColumnProfile, 'family'>>;

interface Plan {
  /** The values as they were meant, where the file has damaged them. */
  restored?: string[];
  generalisers: Generaliser[];
  /** One whose code is -1 does not apply. */
  remarks: Remark[];
}

const PLANS = { date: planDates, number: planBands, postcode: planPrefixes, category: planMerges };
const DROP: Generaliser = { step: { kind: 'drop' }, labelOf: () => DROPPED };

/** The ladder that suits a column's form, without the steps that would merge nothing in it. */
export function builtInLadder(
  vocabulary: Vocabulary,
  column: Described,
): { ladder: Ladder; remarks: Remark[] } {
  const { generalisers, remarks, restored = vocabulary.values } = PLANS[column.form](vocabulary, column);
  const ladder = buildLadder(
    { ...vocabulary, values: restored },
    [...generalisers, DROP],
    ({ step, labels }, below) => isWorthwhile(step, labels.length, below.labels.length),
  );
  return { ladder, remarks: remarks.filter(({ code }) => code !== -1) };
}

function planDates({ values }: Vocabulary, { name, family }: Described): Plan {
  const options = { ...dateOptionsOf({ family }), hasSerials: looksLikeSerials(values) };
  const { dates, ambiguous, shortYear, lastYear } = readDates(values, options);
  const steps = STEPS_BY_FORM.date().filter(
    ({ unit }) => ambiguous === -1 || unit === 'year' || unit === 'decade',
  );
  return {
    generalisers: steps.map((step) => ({
      step,
      labelOf: (code) => (dates[code] && dateLabel(dates[code], step.unit)) ?? values[code] ?? '',
    })),
    remarks: [
      {
        code: ambiguous,
        say: (place) =>
          `The date in ${name} on ${place} could have its day or its month first, and the column does not settle which, so months were not tried. Write dates as YYYY-MM-DD.`,
      },
      {
        code: shortYear,
        say: (place) =>
          `${name} has years of two digits, as on ${place}. They were read as ${lastYear - 99} to ${lastYear}.`,
      },
      unreadRemark(values, dates, `${name} has values that are not dates`),
    ],
  };
}

function dateLabel(date: CalendarDate, unit: DateUnit): string | null {
  if (unit === 'decade') return `${date.year - (date.year % 10)}s`;
  if (unit === 'year') return String(date.year);
  return isoDate({ ...date, time: '', day: unit === 'day' ? date.day : null });
}

function planBands({ values, counts }: Vocabulary, { name }: Described): Plan {
  const { numbers, ambiguous, hasDecimalComma } = readNumbers(values);
  const isWhole = numbers.every((number) => number === null || Number.isInteger(number));
  const inBands = (width: number): Histogram => {
    const rows = new Map<number | null, number>();
    numbers.forEach((number, code) => {
      const band = number === null ? null : bandOf(number, width);
      rows.set(band, (rows.get(band) ?? 0) + (counts[code] ?? 0));
    });
    return histogramOf(rows.values());
  };
  return {
    generalisers: STEPS_BY_FORM.number({ values: histogramOf(counts), inBands })
      .filter(({ width }) => !isWhole || width >= 1)
      .map((step) => ({
        step,
        labelOf(code) {
          const number = numbers[code] ?? null;
          if (number === null) return values[code] ?? '';
          const label = bandLabel(number, step.width, isWhole);
          return hasDecimalComma ? label.replace(',', ';').replaceAll('.', ',') : label;
        },
      })),
    remarks: [
      {
        code: ambiguous,
        say: (place) =>
          `The mark in the number in ${name} on ${place} could separate thousands or decimals. A point was read as decimals, and a comma as thousands.`,
      },
      unreadRemark(values, numbers, `${name} has values that are not numbers`),
    ],
  };
}

/** In floating point 0.3 / 0.1 is just under 3, so a quotient that near a whole number is taken for it. */
function bandOf(number: number, width: number): number {
  const quotient = number / width;
  const nearest = Math.round(quotient);
  return Math.abs(quotient - nearest) <= Math.abs(quotient) * 1e-14 ? nearest : Math.floor(quotient);
}

/** Not `10-19`, which a spreadsheet turns into a date, nor `-10 to -1`, which it takes for a formula. */
function bandLabel(number: number, width: number, isWhole: boolean): string {
  const rounded = (value: number): number => Number(value.toPrecision(14));
  const from = rounded(bandOf(number, width) * width);
  return isWhole && from >= 0 ? `${from} to ${from + width - 1}` : `[${from}, ${rounded(from + width)})`;
}

function planPrefixes({ values }: Vocabulary, { name }: Described): Plan {
  const restored = withLeadingZeros(values);
  const longest = restored.reduce((most, { length }) => Math.max(most, length), 0);
  const steps = STEPS_BY_FORM.postcode().filter(({ length }) => length < longest);
  const generalisers = steps.map((step) => ({
    step,
    labelOf: (code: number) =>
      restored[code] ? `${restored[code].slice(0, step.length).toWellFormed()}${DROPPED}` : '',
  }));
  const remark = {
    code: values.findIndex((value, code) => value !== restored[code]),
    say: (place: string) => `${name} has codes that lost a leading zero, as on ${place}. It was put back.`,
  };
  return { restored, generalisers, remarks: [remark] };
}

function planMerges({ values, counts }: Vocabulary): Plan {
  const generalisers = STEPS_BY_FORM.category({ values: histogramOf(counts) }).map((step) => ({
    step,
    labelOf: (code: number) => ((counts[code] ?? 0) < step.minRows ? MERGED : (values[code] ?? '')),
  }));
  return { generalisers, remarks: [] };
}

function unreadRemark(values: readonly string[], readings: readonly unknown[], fault: string): Remark {
  return {
    code: values.findIndex((value, code) => value !== '' && readings[code] === null),
    say: (place) => `${fault}, as on ${place}. They stay as they are until the column is dropped.`,
  };
}
