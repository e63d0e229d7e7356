import { expect, test } from 'vitest';
import { linksOf } from '@/server/automation/links';
import { headlineOf } from './message';
import { slackBody } from './slack-body';

const HOSTILE = '<!channel> <@U1> @here <https://evil.example|click> *bold* & \u202e';

const finding = (text) => ({
  ...{ id: 'a|b>c', news: 'new', severity: 'high', title: text, summary: text },
  asset: { name: text },
});
const message = (findings, counts = { new: findings.length, regressed: 0, worsened: 0 }) => ({
  type: 'findings',
  catalog: { id: 'shop', name: HOSTILE },
  ...{ counts, findings },
});
const textsOf = (sent) =>
  slackBody(sent, linksOf('https://lineament.example', 'shop')).blocks.flatMap(
    ({ text, elements }) => elements ?? text ?? [],
  );

test('catalog text is only ever escaped plain text, and the links are our own', () => {
  const sent = message([finding(HOSTILE)]);
  const texts = textsOf(sent);
  expect(slackBody(sent, null).text).toBe('Lineament: 1 new finding');
  expect(texts.filter(({ type }) => type === 'mrkdwn').map(({ text }) => text)).toEqual([
    '*1 new finding*',
    '*High*, new · <https://lineament.example/c/shop/findings/a%7Cb%3Ec|See the proof>',
    '<https://lineament.example/c/shop/inbox|Open the inbox>',
  ]);
  const plain = texts.filter(({ type }) => type === 'plain_text').map(({ text }) => text);
  expect(plain.join()).not.toMatch(/[<>\u202e]/);
  expect(plain[2]).toContain('&lt;!channel&gt;');
});

test("the longest message stays within Slack's 50 blocks and 3,000 characters a text", () => {
  const sent = message(Array(10).fill(finding('&'.repeat(5000))), { new: 1200, regressed: 0, worsened: 0 });
  expect(slackBody(sent, null).blocks.length).toBeLessThanOrEqual(50);
  expect(Math.max(...textsOf(sent).map(({ text }) => text.length))).toBeLessThanOrEqual(3000);
  expect(textsOf(sent).at(-1).text).toContain('And 1,190 more.');
});

test('the headline counts each kind of news', () => {
  expect(headlineOf(message([], { new: 2, regressed: 1, worsened: 3 }))).toBe(
    '2 new, 1 regressed and 3 worsened findings',
  );
});
