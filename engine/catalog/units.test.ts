import { expect, test } from 'vitest';
import { unitChanges, unitsIn } from './units';

const changesOf = (before, after) =>
  unitChanges(unitsIn(before), unitsIn(after)).map(({ from, to }) => `${from} > ${to}`);

test.each([
  ['Price in USD', 'Price in EUR', 'USD > EUR'],
  ['Price ($)', 'Price (€)', 'dollars > EUR'],
  ['Price, usd', 'Price in euros, converted from USD', 'USD > EUR'],
  ['Price in US dollars', 'Price in Canadian dollars', 'USD > CAD'],
  ['Price in GBP', 'Price in TRY', 'GBP > TRY'],
  ['Price in USD cents', 'Price in whole dollars', 'cents > whole units of currency'],
  ['Revenue in USD', 'Revenue in thousands of USD', 'whole units of currency > thousands'],
  ['Price, USD cents', 'Price in USD', 'cents > whole units of currency'],
  ['Price in USD', 'Price in US cents', 'whole units of currency > cents'],
  ['Duration in seconds', 'Duration (ms)', 'seconds > milliseconds'],
  ['Days since the last order', 'Hours since the last order', 'days > hours'],
  ['Weight. Unit: kg', 'Weight. Unit: lbs', 'kilograms > pounds'],
  ['Rate, in percent', 'Rate as a fraction', 'percent > a fraction'],
  ['Speed in km/h', 'Speed in miles per hour', 'km/h > mph'],
  ['Reading in degrees Celsius', 'Reading in °F', 'Celsius > Fahrenheit'],
])('"%s" to "%s" is a change', (before, after, change) => {
  expect(changesOf(before, after)).toEqual([change]);
});

test.each([
  ['Price', 'Price in EUR'],
  ['Price in EUR', 'Price'],
  ['Price in dollars', 'Price in USD'],
  ['Price in USD', 'Price in USD, rounded to cents'],
  ['Price in USD', 'Price in USD (was EUR)'],
  ['Price in USD or EUR', 'Price in EUR or USD'],
  ['Spend in the last 7 days', 'Spend in the last week'],
  ['Duration in secs', 'Duration, measured in seconds'],
  ['Sum of ALL orders', 'Sum of the TOP orders'],
  ['Time in days', 'Time in days, not hours'],
  ['Score in ML models', 'Score in S3'],
  ['Stored in MS SQL, in days', 'In days'],
  ['Stored in MS SQL', 'Stored in ML tables'],
])('"%s" to "%s" is none', (before, after) => {
  expect(changesOf(before, after)).toEqual([]);
});
