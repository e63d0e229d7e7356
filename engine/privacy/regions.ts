import { memoizeSome, once } from '@/engine/base/collections';
import { squash, wordSet } from '@/engine/base/words';

/** ISO 3166 codes, in lower case. */
type Countries = ReadonlySet<string>;

const EU = 'at be bg cy cz de dk ee es fi fr gr hr hu ie it lt lu lv mt nl pl pt ro se si sk';
const AREAS = new Map<string, Countries>([
  ['eu', wordSet(EU)],
  ['europeanunion', wordSet(EU)],
  ['eea', wordSet(`${EU} is li no`)],
  ['uk', wordSet('gb')],
  ['usa', wordSet('us')],
]);

/** Stands for a country outside Europe and the United States. */
const OVERSEAS = 'overseas';

/** The regions of AWS, Google Cloud and Azure. London and Zurich are named like the EU's, and lie outside it. */
const CLOUD_REGIONS: [country: string, names: RegExp][] = [
  ['gb', /^(euwest2|europewest2|uk(south|west))$/],
  ['ch', /^(eucentral2|europewest6|switzerland(north|west))$/],
  ['no', /^norway(east|west)$/],
  ['ie', /^(euwest1|northeurope)$/],
  ['de', /^(eucentral1|europewest(3|10)|germany(north|westcentral))$/],
  ['fr', /^(euwest3|europewest9|france(central|south))$/],
  ['nl', /^(europewest4|westeurope)$/],
  ['be', /^europewest1$/],
  ['it', /^(eusouth1|europewest(8|12)|italynorth)$/],
  ['es', /^(eusouth2|europesouthwest1|spaincentral)$/],
  ['se', /^(eunorth1|europenorth2|swedencentral)$/],
  ['fi', /^europenorth1$/],
  ['pl', /^(europecentral2|polandcentral)$/],
  ['us', /^(us(gov)?(east|west|central|south)\d*|(north|south|west)?(east|west|central)us\d?)$/],
  [
    OVERSEAS,
    /^(apac|(ap|ca|sa|me|af|il|cn|mx|asia|australia|africa|(north|south)america|canada|japan|korea|brazil|uae)(north|south|east|west|central)+\d*)$/,
  ],
];

const countryNames = once(() => new Intl.DisplayNames('en', { type: 'region', fallback: 'none' }));

/** A withdrawn code, such as DD, has the name of its successor. */
function countryWithCode(code: string): { code: string; name: string } | undefined {
  const name = countryNames().of(code.toUpperCase());
  const current = name && new Intl.Locale(`und-${code}`).region?.toLowerCase();
  return name && current ? { code: current, name } : undefined;
}

const codesByName = once((): ReadonlyMap<string, string> => {
  const letters = [...'abcdefghijklmnopqrstuvwxyz'];
  const countries = letters.flatMap((first) =>
    letters.flatMap((second) => countryWithCode(first + second) ?? []),
  );
  return new Map(countries.map(({ code, name }) => [squash(name), code]));
});

/** By its code or its English name. Listing the names is slow, and a code does not need them. */
function countryCalled(name: string): string | undefined {
  return /^[a-z]{2}$/.test(name) ? countryWithCode(name)?.code : codesByName().get(name);
}

const areaCalled = memoizeSome((name): Countries | null => {
  const area = AREAS.get(name);
  const country = area ? undefined : countryCalled(name);
  return area ?? (country === undefined ? null : wordSet(country));
});

const cloudRegionCalled = memoizeSome((name): Countries | null => {
  const own = name.replace(/^(aws|gcp|azure)|(aws|gcp|azure)$/, '');
  const [country] = CLOUD_REGIONS.find(([, names]) => names.test(own)) ?? [];
  return country === undefined ? null : wordSet(country);
});

export function isCloudRegion(text: string): boolean {
  return cloudRegionCalled(squash(text)) !== null;
}

/** Whether the text names a country, the EU, the EEA or a cloud's region. */
export function isKnownRegion(text: string): boolean {
  return isCloudRegion(text) || areaCalled(squash(text)) !== null;
}

/** Whether a region lies in an area. Null where that cannot be told, as of EMEA and the EU. */
export function liesIn(region: string, area: string): boolean | null {
  const [inner, outer] = [squash(region), squash(area)];
  if (inner === outer) return true;
  const around = areaCalled(outer);
  if (!around) return false;
  const countries = [...(cloudRegionCalled(inner) ?? areaCalled(inner) ?? [])];
  if (countries.length === 0) return null;
  if (countries.includes(OVERSEAS)) return isInTable(around) ? false : null;
  if (countries.every((country) => around.has(country))) return true;
  return countries.some((country) => around.has(country)) ? null : false;
}

function isInTable(area: Countries): boolean {
  return CLOUD_REGIONS.some(([country]) => area.has(country));
}
