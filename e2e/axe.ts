import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';

// A theme changes colours alone, so the other rules have nothing new to say about the second one.
const colourRules = ['color-contrast', 'link-in-text-block'];

async function violationsIn(page, colorScheme, options) {
  await page.emulateMedia({ colorScheme });
  await expect(page.locator('html')).toHaveClass(new RegExp(colorScheme));
  // The legacy mode stays in the page. The default opens a tab for each run, to reach frames that we lack.
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ['violations'], ...options })
    .analyze();
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html }) => `${page.url()} ${colorScheme} ${id}: ${html}`),
  );
}

/** Audits both themes, and leaves the light one. The test goes on, so that one run lists every violation. */
export async function expectAccessible(page) {
  const dark = await violationsIn(page, 'dark', { runOnly: colourRules });
  const light = await violationsIn(page, 'light', {});
  expect.soft([...dark, ...light]).toEqual([]);
}
