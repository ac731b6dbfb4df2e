// The one file that calls a model. It is loaded only when one is needed.

import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { APICallError, generateText, jsonSchema, type LanguageModel, RetryError } from 'ai';
import { createOllama } from 'ollama-ai-provider-v2';
import { PLACEHOLDER } from '../../secrets/redaction.js';
import { ArgusError, messageOf } from '../../system/errors.js';
import { parseJson } from '../../system/lines.js';
import type { InlineImage } from '../../tools/tool.js';
import { clip, plural, quote } from '../../tree/text.js';
import { CONFIG_FILE, type Config, ollamaApiOf } from './config.js';
import { keyOf, probe } from './probe.js';
import { noteUsage } from './usage.js';

// Room for a model that thinks before it answers.
const MAX_ANSWER_TOKENS = 4096;
const CHARACTERS_PER_TOKEN = 4;
// Ollama silently cuts a prompt to its context, which is 4,096 tokens unless a request asks for more. Only its own API
// can. This holds the longest outline even at one token a character, and stays the same, as a change reloads the model.
const OLLAMA_CONTEXT_TOKENS = 16_384;

export interface Question {
  system: string;
  text: string;
  image?: InlineImage;
  tools: Record<string, { description: string; schema: object }>;
}

const unavailable = (cause: string): ArgusError =>
  new ArgusError('model_unavailable', cause, '`argus providers` checks the model.');

export class Model {
  tokensUsed = 0;
  private readonly client: LanguageModel;

  private constructor(
    readonly config: Config,
    readonly hasVision: boolean,
  ) {
    const { provider, name, baseUrl: baseURL } = config.model;
    const apiKey = keyOf(config.model);
    const headers = apiKey ? { authorization: `Bearer ${apiKey}` } : undefined;
    this.client = {
      anthropic: () => createAnthropic({ baseURL, apiKey })(name),
      'openai-compatible': () => createOpenAICompatible({ name: provider, baseURL, apiKey })(name),
      ollama: () => createOllama({ baseURL: ollamaApiOf(config.model), headers })(name),
    }[provider]();
  }

  static async open(config: Config): Promise<Model> {
    const { problem, vision } = await probe(config.model);
    if (problem) throw unavailable(`A model is needed, but ${problem}`);
    globalThis.AI_SDK_LOG_WARNINGS = false;
    return new Model(config, !!vision);
  }

  /** The first tool that it calls, if any. Rate limits and server errors are tried twice more. */
  async choose(
    { system, text, image, tools }: Question,
    signal: AbortSignal,
  ): Promise<{ tool: string; input: unknown } | undefined> {
    const { model, budgets } = this.config;
    const estimate = Math.ceil(JSON.stringify([system, text, tools]).length / CHARACTERS_PER_TOKEN);
    const room = budgets.tokens - this.tokensUsed - estimate;
    if (room <= 0)
      throw new ArgusError(
        'budget_exhausted',
        `The budget of ${plural(budgets.tokens, 'token')} does not allow another call.`,
        `Raise budgets.tokens in ${CONFIG_FILE}.`,
      );
    const maxOutputTokens = Math.min(MAX_ANSWER_TOKENS, room);
    const { toolCalls, usage, finishReason } = await generateText({
      model: this.client,
      system,
      messages: [
        {
          role: 'user',
          content: [
            { type: 'text', text },
            ...(image ? [{ type: 'image', image: image.data, mediaType: image.mimeType } as const] : []),
          ],
        },
      ],
      tools: Object.fromEntries(
        Object.entries(tools).map(([name, { description, schema }]) => [
          name,
          { description, inputSchema: jsonSchema(schema) },
        ]),
      ),
      maxOutputTokens,
      providerOptions: { ollama: { options: { num_ctx: OLLAMA_CONTEXT_TOKENS, num_predict: maxOutputTokens } } },
      abortSignal: signal,
    }).catch((error: unknown) => {
      signal.throwIfAborted();
      const last = RetryError.isInstance(error) ? error.lastError : error;
      const status = APICallError.isInstance(last) && last.statusCode ? ` with HTTP ${last.statusCode}` : '';
      // Ollama's errors have a form of their own.
      const { error: said } = Object(APICallError.isInstance(last) && parseJson(last.responseBody ?? ''));
      const cause = (typeof said === 'string' ? said : messageOf(last)).replaceAll(keyOf(model) ?? '\0', PLACEHOLDER);
      throw unavailable(`The call to ${model.name} at ${model.baseUrl} failed${status}: ${quote(clip(cause, 300))}.`);
    });
    // A server that counts nothing must not make the budget endless.
    const [input, output] = [usage.inputTokens || estimate, usage.outputTokens ?? 0];
    this.tokensUsed += input + output;
    noteUsage({ provider: model.provider, model: model.name, input, output });
    // Asking again would end the same way, and half of an action must not be run.
    if (finishReason === 'length')
      throw new ArgusError(
        'budget_exhausted',
        `${model.name} reached the limit of ${plural(maxOutputTokens, 'token')} before it finished its answer.`,
        maxOutputTokens < MAX_ANSWER_TOKENS
          ? `Raise budgets.tokens in ${CONFIG_FILE}.`
          : 'Split the sentence, or choose a model that thinks less.',
      );
    if (finishReason === 'content-filter' || finishReason === 'error')
      throw unavailable(`${model.name} gave no answer: it stopped for the reason ${finishReason}.`);
    return toolCalls[0] && { tool: toolCalls[0].toolName, input: toolCalls[0].input };
  }
}
