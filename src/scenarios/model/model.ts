// The one file that calls a model. It is loaded only when one is needed.

import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { APICallError, generateText, jsonSchema, type LanguageModel, RetryError } from 'ai';
import { PLACEHOLDER } from '../../secrets/redaction.js';
import { ArgusError, messageOf } from '../../system/errors.js';
import type { InlineImage } from '../../tools/tool.js';
import { clip, plural, quote } from '../../tree/text.js';
import { CONFIG_FILE, type Config } from './config.js';
import { keyOf, probe } from './probe.js';
import { noteUsage } from './usage.js';

// Room for a model that thinks before it answers.
const MAX_ANSWER_TOKENS = 4096;
const CHARACTERS_PER_TOKEN = 4;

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
    this.client =
      provider === 'anthropic'
        ? createAnthropic({ baseURL, apiKey })(name)
        : createOpenAICompatible({ name: provider, baseURL, apiKey })(name);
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
    const { toolCalls, usage } = await generateText({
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
      maxOutputTokens: Math.min(MAX_ANSWER_TOKENS, room),
      abortSignal: signal,
    }).catch((error: unknown) => {
      signal.throwIfAborted();
      const last = RetryError.isInstance(error) ? error.lastError : error;
      const status = APICallError.isInstance(last) && last.statusCode ? ` with HTTP ${last.statusCode}` : '';
      const cause = messageOf(last).replaceAll(keyOf(model) ?? '\0', PLACEHOLDER);
      throw unavailable(`The call to ${model.name} at ${model.baseUrl} failed${status}: ${quote(clip(cause, 300))}.`);
    });
    // A server that counts nothing must not make the budget endless.
    const [input, output] = [usage.inputTokens || estimate, usage.outputTokens ?? 0];
    this.tokensUsed += input + output;
    noteUsage({ provider: model.provider, model: model.name, input, output });
    return toolCalls[0] && { tool: toolCalls[0].toolName, input: toolCalls[0].input };
  }
}
