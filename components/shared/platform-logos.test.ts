import { expect, test } from 'vitest';
import { PLATFORM_LOGOS } from './platform-logos';

test('every logo is a drawing with a size, which refers to nothing outside itself', () => {
  expect([...PLATFORM_LOGOS.keys()]).toEqual(expect.arrayContaining(['snowflake', 'dbt', 'tableau', 's3']));
  for (const [platform, url] of PLATFORM_LOGOS) {
    const svg = decodeURIComponent(url);
    expect(svg, platform).toMatch(/viewBox="0 0 [\d.]+ [\d.]+"><.+<\/svg>$/);
    expect(svg, platform).not.toMatch(/href="[^#]/);
  }
});
