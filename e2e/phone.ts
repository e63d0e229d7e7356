import { expect } from '@playwright/test';

export const PHONE = { width: 390, height: 844 };

/** Runs in the page. Code and the graph may scroll within their own box, and nothing else may. */
function findLayoutFaults() {
  const faults = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { parentElement: holder, textContent } = texts.currentNode;
    const text = textContent.trim();
    if (!text || !holder.checkVisibility() || holder.closest('pre, .sr-only, thead, .react-flow')) continue;
    const range = document.createRange();
    range.selectNode(texts.currentNode);
    const lines = new Set([...range.getClientRects()].map(({ top }) => Math.round(top))).size;
    if (lines > 2 && text.length / lines < 9) faults.push(`Squeezed into ${lines} lines: ${text}`);
  }
  for (const element of document.body.querySelectorAll('*')) {
    const isInline = getComputedStyle(element).display === 'inline';
    if (isInline || element.closest('pre, .sr-only, thead, svg, .react-flow')) continue;
    const { right, width } = element.getBoundingClientRect();
    if (width > 0 && right > innerWidth + 1)
      faults.push(`Off the screen: ${element.outerHTML.slice(0, 200)}`);
  }
  for (const frame of [document.documentElement, document.querySelector('main')])
    if (frame.scrollWidth > frame.clientWidth) faults.push(`${frame.tagName} scrolls sideways`);
  return faults;
}

/** The test goes on, so that one run lists the faults of every page. */
export async function expectFitsPhone(page) {
  await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0);
  expect.soft(await page.evaluate(findLayoutFaults), page.url()).toEqual([]);
}
