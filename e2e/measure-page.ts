import { expect } from './fixtures';

export const fileOf = (name, content) => ({ name, mimeType: 'text/csv', buffer: Buffer.from(content) });
export const linesOf = (count, line) => Array.from({ length: count }, (_, at) => `${line(at)}\n`).join('');
export const choose = (page, file) => page.getByLabel('CSV file').setInputFiles(file);
export const click = (page, name) => page.getByRole('button', { name }).click();
export const verdictOf = (page) => page.getByRole('status', { name: 'Verdict' });
export const alertOf = (page) => page.getByRole('main').getByRole('alert');
export const settled = (page) => expect(page.locator('[aria-busy=true]')).toHaveCount(0);
