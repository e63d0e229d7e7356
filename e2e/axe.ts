import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';

/** The test goes on after a violation, so that one run lists them all. */
export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect
    .soft(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${page.url()} ${id}: ${html}`)))
    .toEqual([]);
}

/** Leaves the page in the light theme. */
export async function expectAccessibleInBothThemes(page) {
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator('html')).toHaveClass(new RegExp(colorScheme));
    await expectAccessible(page);
  }
}
