import { existsSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { z } from 'zod';
import { Malformed, parseFields } from '../../steps/parse.js';
import { phrase } from '../../steps/syntax.js';
import { choice, decimal, whole, yesOrNo } from '../../system/lenient.js';
import { versionUpTo } from '../format/scenario.js';
import { YamlFile } from '../format/yaml-file.js';

export const CONFIG_FILE = '.argus/config.yaml';
export const PROVIDERS = ['ollama', 'openai-compatible', 'anthropic'] as const;

export interface Provider {
  provider: (typeof PROVIDERS)[number];
  name: string;
  /** With `/v1`. */
  baseUrl: string;
  keyVariable?: string;
  vision?: boolean;
}

export interface Config {
  model: Provider;
  /** The file names a model, and does not just leave the default. */
  isChosen: boolean;
  /** Tokens for a whole command. Steps and seconds for each sentence. */
  budgets: { tokens: number; steps: number; seconds: number };
}

const MODEL = {
  provider: choice(PROVIDERS).default('ollama'),
  name: phrase.optional(),
  base_url: z
    .url({ protocol: /^https?$/, error: 'must be an http or https URL' })
    .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), 'must hold no password. Use api_key_env')
    .optional(),
  api_key_env: z
    .string()
    .regex(/^[A-Z_][A-Z\d_]*$/, "must be a variable's name in capitals, and not the key itself")
    .optional(),
  vision: yesOrNo.optional(),
};
const BUDGETS = {
  tokens: whole(1, 1e9).default(200_000),
  steps: whole(1, 200).default(12),
  seconds: decimal(0.1, 3000).default(180),
};

/** As Ollama reads OLLAMA_HOST: it may be quoted, and may lack its scheme, its host and its port. */
function ollamaUrl(): string {
  const given = (process.env.OLLAMA_HOST ?? '').trim().replace(/^["']|["']$/g, '');
  const [, scheme, address = '', path] = /^(\w+:\/\/)?([^/]*)(.*)$/s.exec(given) ?? [];
  const [, host, port = scheme ? '' : ':11434'] =
    /^(.*?)(:\d+)?$/s.exec(isIPv6(address) ? `[${address}]` : address) ?? [];
  // A server that listens on every address is reached on loopback.
  return `${scheme ?? 'http://'}${!host || host === '0.0.0.0' || host === '[::]' ? '127.0.0.1' : host}${port}${path}`;
}

function providerOf(given: unknown): Provider {
  const { provider, name, base_url, api_key_env: keyVariable, vision } = parseFields(MODEL, given);
  const url =
    base_url ??
    { ollama: ollamaUrl(), anthropic: 'https://api.anthropic.com', 'openai-compatible': undefined }[provider];
  if (!url) throw new Malformed('is missing. Give the address that ends in /v1', ['base_url']);
  if (!name && provider !== 'ollama')
    throw new Malformed("is missing. Give the provider's name for the model", ['name']);
  const trimmed = url.replace(/\/+$/, '');
  return {
    provider,
    name: name ?? 'qwen3-vl:8b',
    baseUrl: /^\w+:\/\/[^/]+$/.test(trimmed) ? `${trimmed}/v1` : trimmed,
    keyVariable: keyVariable ?? (provider === 'anthropic' ? 'ANTHROPIC_API_KEY' : undefined),
    vision,
  };
}

/** Ollama's own API, beside the one that imitates OpenAI's. */
export const ollamaApiOf = ({ baseUrl }: Provider): string => `${baseUrl.replace(/\/v1$/, '')}/api`;

export function readConfig(chosen: string | undefined): Config {
  if (!chosen && !existsSync(CONFIG_FILE))
    return { model: providerOf({}), isChosen: false, budgets: parseFields(BUDGETS, {}) };
  const yaml = new YamlFile(chosen ?? CONFIG_FILE);
  const { model, budgets } = yaml.reading([], () =>
    parseFields(
      { version: versionUpTo(1), model: z.unknown().optional(), budgets: z.unknown().optional() },
      yaml.value ?? {},
    ),
  );
  return {
    model: yaml.reading(['model'], () => providerOf(model ?? {})),
    isChosen: model !== undefined,
    budgets: yaml.reading(['budgets'], () => parseFields(BUDGETS, budgets ?? {})),
  };
}
