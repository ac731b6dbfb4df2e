// Whether a provider can be reached and has the model, at the cost of no token.
import { PLACEHOLDER } from '../../secrets/redaction.js';
import { messageOf } from '../../system/errors.js';
import { CONFIG_FILE, ollamaApiOf, type Provider } from './config.js';

const TIMEOUT_MS = 5000;
const NOT_IMPLEMENTED = 501;

export interface Probe {
  problem?: string;
  /** Undefined if the provider does not say. */
  vision?: boolean;
}

export const keyOf = ({ keyVariable }: Provider): string | undefined =>
  (keyVariable && process.env[keyVariable]?.trim()) || undefined;

export async function probe(model: Provider): Promise<Probe> {
  const { provider, name, baseUrl, keyVariable } = model;
  const key = keyOf(model);
  if (keyVariable && !key) return { problem: `${keyVariable} is not set.` };
  const bearer: Record<string, string> = key ? { authorization: `Bearer ${key}` } : {};
  const [url, request]: [string, RequestInit] =
    provider === 'ollama'
      ? [`${ollamaApiOf(model)}/show`, { method: 'POST', headers: bearer, body: JSON.stringify({ model: name }) }]
      : provider === 'anthropic'
        ? [
            `${baseUrl}/models/${encodeURIComponent(name)}`,
            { headers: { 'x-api-key': key ?? '', 'anthropic-version': '2023-06-01' } },
          ]
        : [`${baseUrl}/models`, { headers: bearer }];
  let response: Response;
  try {
    response = await fetch(url, { ...request, redirect: 'error', signal: AbortSignal.timeout(TIMEOUT_MS) });
  } catch (error) {
    const cause = messageOf((error as Error).cause ?? error).replaceAll(key ?? '\0', PLACEHOLDER);
    return {
      problem: `${baseUrl} cannot be reached (${cause}). ${provider === 'ollama' ? 'Start Ollama, or choose another provider' : 'Check base_url'} in ${CONFIG_FILE}.`,
    };
  }
  const body = (await response.json().catch(() => undefined)) as
    | { capabilities?: unknown; error?: unknown }
    | undefined;
  // A key may be allowed to call a model, but not to list them.
  if (response.status === 401 || (response.status === 403 && (!key || provider === 'ollama')))
    return {
      problem: `${baseUrl} refused ${keyVariable ? `the key in ${keyVariable}` : 'a call without a key. Set api_key_env'}.`,
    };
  // A gateway may have no list of models. Anthropic's own answer names the model that it lacks.
  const lacksModel = provider === 'ollama' || Object(body?.error).message?.startsWith?.(`model: ${name}`);
  if (response.status === 404 && lacksModel)
    return {
      problem: `${baseUrl} has no model ${name}.${provider === 'ollama' ? ` Run \`ollama pull ${name}\`.` : ''}`,
    };
  if (response.status >= 500 && response.status !== NOT_IMPLEMENTED)
    return { problem: `${baseUrl} answered HTTP ${response.status}.` };
  const abilities = Array.isArray(body?.capabilities) ? body.capabilities : undefined;
  if (abilities && !abilities.includes('tools'))
    return { problem: `${name} cannot call tools. Choose a model that can.` };
  return { vision: model.vision ?? (provider === 'anthropic' || abilities?.includes('vision')) };
}
