import { unique } from '@/engine/base/collections';
import { wordSet, wordsOf } from '@/engine/base/words';
import type { PlaceKey, PlaceSelector } from '@/engine/policy/places';
import type { Rule } from '@/engine/policy/rules';

type Choices = Record<PlaceKey, readonly { value: string }[]>;

const BI_PLATFORMS = wordSet('looker metabase mode powerbi qlik quicksight redash sigma superset tableau');
const MARKETING = wordSet('marketing');
const DEVELOPMENT = wordSet('dev development qa sandbox test uat');

/** Rules to start from, in terms of the places that this catalog has. */
export function templatesFor(choices: Choices): Rule[] {
  const having = (key: PlaceKey, words: ReadonlySet<string>): PlaceSelector[] =>
    choices[key]
      .filter(({ value }) => wordsOf(value).some((word) => words.has(word)))
      .map(({ value }) => ({ [key]: value }));
  const orElse = (places: PlaceSelector[], fallback: PlaceSelector): PlaceSelector[] =>
    places.length > 0 ? places : [fallback];
  const reports = having('kind', wordSet('chart dashboard'));
  // A pattern also covers tomorrow's schemas, which a list of today's would not.
  const marketing: PlaceSelector = { name: '*marketing*.*' };
  const labelled = [...having('domain', MARKETING), ...having('purpose', MARKETING)];
  // A place that matches nothing would keep the rule from ever holding.
  const hasSchema = choices.name.some(({ value }) => /marketing/i.test(value));
  return [
    {
      name: 'Special categories stay out of marketing',
      data: ['special'],
      never: hasSchema ? [marketing, ...labelled] : orElse(labelled, marketing),
      unless: ['aggregated'],
      severity: 'critical',
    },
    {
      name: 'Card data stays out of BI',
      data: ['user.financial.credit_card'],
      never: orElse([...having('platform', BI_PLATFORMS), ...reports], { kind: 'dashboard' }),
      unless: ['aggregated', 'coarse'],
      severity: 'critical',
    },
    {
      name: 'EU data stays in the EU',
      data: ['user'],
      from: [{ region: 'eu' }],
      only: [{ region: 'eu' }],
      unless: ['aggregated'],
      severity: 'high',
    },
    {
      name: 'No production identifiers in development',
      data: ['identifiers'],
      from: [{ environment: 'PROD' }],
      never: orElse([...having('environment', DEVELOPMENT), ...developmentAmong(choices.name)], {
        environment: 'DEV',
      }),
      unless: ['hashed'],
      severity: 'high',
    },
  ];
}

/** A development database stands for all of its schemas. */
function developmentAmong(names: Choices['name']): PlaceSelector[] {
  const patterns = names.flatMap(({ value }) => {
    const parts = value.split('.');
    const at = parts.findIndex((part) => wordsOf(part).some((word) => DEVELOPMENT.has(word)));
    if (at === -1) return [];
    return at < parts.length - 1 ? [...parts.slice(0, at + 1), '*'].join('.') : value;
  });
  return unique(patterns).map((name) => ({ name }));
}
