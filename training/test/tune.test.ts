import { execFile, spawn } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { createScratch } from '@/test/scratch';
import { runCommand } from './commands';
import { LLAMA_CPP_SOURCE, LLAMA_SERVER, PYTHON } from './tools';

const { folder, remove } = createScratch();
afterAll(remove);

const MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const REPLY = 'Lineage lights the path.';

/** Resolves to its address once the model is loaded. */
async function serve(gguf) {
  const socket = ['--host', '127.0.0.1', '--port', '0'];
  const server = spawn(LLAMA_SERVER, ['-m', gguf, '-c', '1024', '-t', '1', ...socket]);
  onTestFinished(() => server.kill());
  for await (const line of createInterface(server.stderr)) {
    const [, url] = /server is listening on (http\S+)/.exec(line) ?? [];
    if (url) return url;
  }
  throw new Error('llama-server did not start.');
}

test('the labels that come with the project make pairs', async () => {
  const { result } = await runCommand('teach', ['--included', '--out', join(folder, 'all.jsonl')]);
  expect(result.pairs).toBeGreaterThan(400);
});

test('a few steps teach a model a reply, which llama.cpp then gives', { timeout: 600_000 }, async () => {
  // Short ones, since a step on a real pair takes seconds.
  const asking = (number) => [{ role: 'user', content: `Describe finding ${number}.` }];
  const pairs = Array.from({ length: 13 }, (_, number) => ({
    scenario: `scenario ${number}`,
    prompt: asking(number),
    completion: [{ role: 'assistant', content: REPLY }],
  }));
  const [file, out] = [join(folder, 'pairs.jsonl'), join(folder, 'tuned')];
  writeFileSync(file, pairs.map((pair) => JSON.stringify(pair)).join('\n'));
  const paths = ['--llama-cpp', LLAMA_CPP_SOURCE, '--pairs', file, '--out', out];
  const settings = ['--model', MODEL, '--epochs', '3', '--learning-rate', '1e-3'];
  await promisify(execFile)(PYTHON, ['training/tune.py', ...paths, ...settings]);

  const [checkpoint] = readdirSync(join(out, 'checkpoints')).filter((name) => name.startsWith('checkpoint'));
  const state = JSON.parse(readFileSync(join(out, 'checkpoints', checkpoint, 'trainer_state.json'), 'utf8'));
  // The prompts' numbers cannot be predicted, so this holds only for a loss on the reply alone.
  expect(state.best_metric).toBeLessThan(0.1);

  const response = await fetch(`${await serve(join(out, 'model.gguf'))}/v1/chat/completions`, {
    method: 'POST',
    body: JSON.stringify({ messages: asking(77), temperature: 0, max_tokens: 30 }),
  });
  expect((await response.json()).choices[0].message.content).toBe(REPLY);
});
