import { listed } from '../../mcp/listing.js';
import { ArgusError } from '../../system/errors.js';
import { toolsOf } from '../../tools/catalog.js';
import type { Profile } from '../../tools/profiles.js';
import { quote } from '../../tree/text.js';
import { table } from '../table.js';

/** One tool with its arguments, or without a name a line for each. */
export function describeTools(profile: Profile, name: string | undefined): string {
  const tools = toolsOf(profile);
  const rows = tools.map((tool) => [tool.name, tool.title]);
  if (!name)
    return `${table(['Tool', 'What it does'], rows)}\n\`argus call TOOL --describe\` prints a tool's arguments.`;
  const tool = tools.find((one) => one.name === name);
  if (!tool)
    throw new ArgusError(
      'invalid_argument',
      `There is no tool ${quote(name)} in the ${profile} profile.`,
      '`argus call` lists them.',
    );
  const { properties = {}, required = [] } = listed(tool).inputSchema;
  const lines = Object.entries(properties).map(
    ([key, schema]) => `  ${key}${required.includes(key) ? ' (required)' : ''}: ${JSON.stringify(schema)}`,
  );
  return [tool.description, lines.length > 0 ? 'Arguments:' : 'It takes no arguments.', ...lines].join('\n');
}
