// A model's server on loopback, which speaks the wire formats of OpenAI, Anthropic and Gemini and says what it is told to.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export const TOKENS = { input: 120, output: 30 };

const FORMATS = {
  'openai-compatible': {
    path: /^\/v1\/chat\/completions$/,
    read: (body, headers) => ({
      key: headers.authorization?.replace('Bearer ', ''),
      schema: body.response_format?.json_schema.schema,
      tools: (body.tools ?? []).map((tool) => tool.function.name),
    }),
    write: ({ text, calls }) => ({
      choices: [
        {
          finish_reason: calls ? 'tool_calls' : 'stop',
          message: {
            role: 'assistant',
            content: text,
            tool_calls: calls?.map(([name, input], at) => ({
              ...{ id: `call_${at}`, type: 'function' },
              function: { name, arguments: JSON.stringify(input) },
            })),
          },
        },
      ],
      usage: { prompt_tokens: TOKENS.input, completion_tokens: TOKENS.output },
    }),
  },
  anthropic: {
    path: /^\/v1\/messages$/,
    // Where a model has no structured output, the schema travels as a tool that it must call.
    read: (body, headers) => ({
      key: headers['x-api-key'],
      schema: body.output_config?.format?.schema ?? jsonToolIn(body)?.input_schema,
      tools: jsonToolIn(body) ? [] : (body.tools ?? []).map(({ name }) => name),
    }),
    write({ text, calls }, body) {
      const uses = jsonToolIn(body) ? [['json', JSON.parse(text)]] : calls;
      return {
        ...{ type: 'message', role: 'assistant', stop_reason: uses ? 'tool_use' : 'end_turn' },
        content: uses?.map(([name, input], at) => ({ type: 'tool_use', id: `toolu_${at}`, name, input })) ?? [
          { type: 'text', text },
        ],
        usage: { input_tokens: TOKENS.input, output_tokens: TOKENS.output },
      };
    },
  },
  gemini: {
    path: /^\/v1\/models\/[^/]+:generateContent$/,
    read: (body, headers) => ({
      key: headers['x-goog-api-key'],
      schema: body.generationConfig.responseSchema,
      tools: (body.tools?.[0].functionDeclarations ?? []).map(({ name }) => name),
    }),
    write: ({ text, calls }) => ({
      candidates: [
        {
          finishReason: 'STOP',
          content: {
            role: 'model',
            parts: calls?.map(([name, args]) => ({ functionCall: { name, args } })) ?? [{ text }],
          },
        },
      ],
      usageMetadata: { promptTokenCount: TOKENS.input, candidatesTokenCount: TOKENS.output },
    }),
  },
};

const jsonToolIn = (body) => body.tools?.find(({ name }) => name === 'json');

/**
 * `say(...moves)` sets its next replies, and the last one repeats. A move is text, an answer, `{ calls: [[tool, input]] }`,
 * or a function of the request and the response that returns one of those, or nothing if it replies itself.
 */
export async function startScriptedModel() {
  let moves = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    const format = Object.values(FORMATS).find(({ path }) => path.test(request.url));
    if (!format) return response.writeHead(404).end();
    const seen = { ...format.read(body, request.headers), body, text: JSON.stringify(body) };
    model.requests.push(seen);
    const next = moves.length > 1 ? moves.shift() : moves[0];
    const move = typeof next === 'function' ? next(seen, response) : next;
    if (move === undefined) return;
    const reply = move.calls ? move : { text: typeof move === 'string' ? move : JSON.stringify(move) };
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify(format.write(reply, body)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const model = {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    requests: [],
    say(...next) {
      moves = next;
      model.requests = [];
    },
    async stop() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
  return model;
}

/** The brief in an OpenAI-style request. */
export const briefIn = ({ body }) => JSON.parse(body.messages[1].content.split('\n')[0]);

export const report = (fields = {}) => ({
  headline: 'Personal data has lost its label',
  whatHappened: 'A labelled column is copied, and the copy has no label.',
  impact: 'People who read the copy are not warned.',
  nextSteps: ['Label the copy.'],
  names: [],
  ...fields,
});

export const opinion = (severity, fields = {}) => ({
  reason: 'A report shows it.',
  severity,
  names: [],
  ...fields,
});
