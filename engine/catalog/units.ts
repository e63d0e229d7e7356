import * as z from 'zod';
import { unique } from '@/engine/base/collections';
import type { Column } from './types';

export const unitsSchema = z.object({
  /** ISO codes, or `dollars` and the like where the country is not given. */
  currencies: z.array(z.string()),
  units: z.array(z.string()),
});

/** What a column says that its numbers are in. A list is empty where it says nothing. */
export type Units = z.output<typeof unitsSchema>;

/** ISO codes that are also words, or common abbreviations, unless they follow "in". */
const LOOKALIKES = /^(ALL|AMD|BAM|BOB|BSD|COP|CUP|DOP|GEL|KGS|MAD|MOP|PEN|PHP|RON|RUB|SOS|SVC|TOP|TRY|YER)$/;
let isoCodes: ReadonlySet<string> | undefined;
const SAFE_IN_LOWER_CASE =
  /^(usd|eur|gbp|jpy|chf|cad|aud|nzd|cny|inr|brl|mxn|sek|nok|dkk|pln|sgd|hkd|zar|krw)$/;
const CURRENCY_NAMES: [string, RegExp][] = [
  ['USD', /\b(u\.?s\.?|american|united states) ?(dollars?|\$)/gi],
  ['CAD', /\bcanadian dollars?/gi],
  ['AUD', /\baustralian dollars?/gi],
  ['dollars', /\bdollars?\b|\$(?![\w{])/gi],
  ['EUR', /\beuros?\b|€/gi],
  ['GBP', /\b(pounds? )?sterling\b|\bbritish pounds?|£/gi],
  ['JPY', /\byen\b/gi],
  ['CHF', /\bswiss francs?/gi],
  ['INR', /\bindian rupees?|₹/gi],
];
const DOLLARS = /^(dollars|USD|CAD|AUD|NZD|SGD|HKD|TWD)$/;

const UNIT_SPELLINGS = Object.entries({
  cents: 'cents?|pence|pennies|minor units?',
  thousands: 'thousands',
  millions: 'millions',
  billions: 'billions',
  percent: 'per ?cent|percentage(?: points)?|pct|%',
  'a fraction': 'fraction|proportion',
  'basis points': 'basis points|bps',
  nanoseconds: 'nanoseconds?|nanos|ns',
  microseconds: 'microseconds?|micros|µs',
  milliseconds: 'milliseconds?|millis|msecs?|ms',
  seconds: 'seconds|secs?|s',
  minutes: 'minutes|mins',
  hours: 'hours|hrs?',
  days: 'days',
  weeks: 'weeks',
  months: 'months',
  years: 'years|yrs',
  millimetres: 'millimet(?:re|er)s?|mm',
  centimetres: 'centimet(?:re|er)s?|cm',
  metres: 'met(?:re|er)s|m',
  kilometres: 'kilomet(?:re|er)s?|kms?',
  inches: 'inches',
  feet: 'feet|ft',
  miles: 'miles|mi',
  'km/h': 'km/h|kph|kilomet(?:re|er)s per hour',
  mph: 'mph|miles per hour',
  milligrams: 'milligrams?|mg',
  grams: 'grams?|g',
  kilograms: 'kilograms?|kilos|kgs?',
  tonnes: 'tonnes',
  ounces: 'ounces|oz',
  pounds: 'pounds|lbs?',
  millilitres: 'millilit(?:re|er)s?|ml',
  litres: 'lit(?:re|er)s',
  gallons: 'gallons',
  bytes: 'bytes',
  kilobytes: 'kilobytes|ki?b',
  megabytes: 'megabytes|mi?b',
  gigabytes: 'gigabytes|gi?b',
  Celsius: 'celsius|centigrade|° ?c',
  Fahrenheit: 'fahrenheit|° ?f',
  Wh: 'wh',
  kWh: 'kwh',
  MWh: 'mwh',
});
/** A spelling must end there, so that `km/h` is not `km`. */
const UNITS = UNIT_SPELLINGS.map(([name, spellings]): [string, RegExp] => [
  name,
  new RegExp(`^(?:${spellings})(?![\\p{L}\\p{N}/'’-])(?! per hour)`, 'iu'),
]);
/** Where a unit may stand. "In the last 30 days" and "rounded to cents" state none. */
const LEAD_IN =
  /(?:\b(?:in|as an?|units?\s*(?:[:=]|is|of))\s+|\bunits?[:=]|¤\s+(?=cents)|\s[([]|,\s+(?=\S+\.?$)|^(?=\S+$|\w+ (?:since|until|between)\b))(?:(?:whole|integer|epoch|unix|degrees|decimal|calendar|us|¤)\s+)*/gi;
/** "Converted from USD" and "formerly in cents" say what it is not. */
const FORMER =
  /\b(?:converted from|formerly|previously|originally|was|were|not|instead of|rather than|used to be)\b(?: \w+ed)?(?: in)? \S+(?: (?:cents|dollars))?/gi;
/** "In MS SQL" and "in ML tables" name places. */
const ACRONYM = /^(?![KMG]B|KG|KM)[A-Z]{1,2} (?!(?:of|since|per|from|between)\b)\p{L}/u;
const STATES_A_UNIT = /\b(unit|units|currency|uom)\b/i;

/** The units that its description, its labels and its properties state, each apart. */
export function statementsOf({ description, labels, properties = [] }: Column): Units[] {
  const stated = properties.filter(({ name }) => STATES_A_UNIT.test(name.replaceAll('_', ' ')));
  return [
    [description ?? ''],
    labels.map(({ name }) => nameAsUnit(name)),
    stated.map(({ text }) => `in ${text}`),
  ].map((texts) => merged(texts.map(unitsIn)));
}

export function merged(readings: readonly Units[]): Units {
  return {
    currencies: unique(readings.flatMap(({ currencies }) => currencies)).sort(),
    units: unique(readings.flatMap(({ units }) => units)).sort(),
  };
}

/** `Currency.USD` and `unit:cents` end in the unit. */
export function nameAsUnit(name: string): string {
  return `in ${name
    .replace(/^.*[.:=/](?!h$)\s*/, '')
    .replace(/[_-]/g, ' ')
    .replace(/^(unit|.*\bin) /i, '')}`;
}

export function unitsIn(text: string): Units {
  const currencies: string[] = [];
  const found = (code: string): string => {
    currencies.push(code);
    return '¤';
  };
  let rest = text.slice(0, 2000).replace(FORMER, ' ');
  rest = rest.replace(/(\bin )?\b([A-Z]{3}|[a-z]{3})\b( dollars?)?/g, (whole, lead = '', word) => {
    const isCode = SAFE_IN_LOWER_CASE.test(word) || (isIsoCode(word) && (lead || !LOOKALIKES.test(word)));
    return isCode ? lead + found(word.toUpperCase()) : whole;
  });
  for (const [code, pattern] of CURRENCY_NAMES) rest = rest.replace(pattern, () => found(code));

  const units = [...rest.matchAll(LEAD_IN)].flatMap(({ index, 0: lead }) => {
    const following = rest.slice(index + lead.length);
    if (ACRONYM.test(following)) return [];
    return UNITS.find(([, pattern]) => pattern.test(following))?.[0] ?? [];
  });
  return { currencies: unique(currencies), units: unique(units) };
}

function isIsoCode(word: string): boolean {
  isoCodes ??= new Set(Intl.supportedValuesOf('currency'));
  return isoCodes.has(word);
}

export interface UnitChange {
  kind: 'currency' | 'unit';
  from: string;
  to: string;
}

/** Empty where either side is silent, since writing a unit down changes nothing. */
export function unitChanges(before: Units, after: Units): UnitChange[] {
  const isSameCurrency = (a: string, b: string): boolean =>
    a === b || ([a, b].includes('dollars') && DOLLARS.test(a) && DOLLARS.test(b));
  const change = (kind: UnitChange['kind'], from: string[], to: string[]): UnitChange[] =>
    from.length > 0 && to.length > 0 && !from.some((a) => to.some((b) => isSameCurrency(a, b)))
      ? [{ kind, from: from.join(' or '), to: to.join(' or ') }]
      : [];
  return [
    ...change('currency', before.currencies, after.currencies),
    ...change('unit', scaleOf(before), scaleOf(after)),
  ];
}

/** An amount "in USD" is in whole dollars. */
function scaleOf({ currencies, units }: Units): string[] {
  if (currencies.length === 0) return units;
  const scales = units.filter((unit) => /^(cents|thousands|[mb]illions)$/.test(unit));
  return scales.length > 0 ? scales : ['whole units of currency', ...units];
}
