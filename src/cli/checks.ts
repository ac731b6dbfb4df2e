import type { HealthCheck } from '../drivers/desktop/protocol/methods.js';

export function formatCheck({ name, ok, required, detail, fix }: HealthCheck): string {
  const mark = ok ? 'ok  ' : required ? 'FAIL' : 'warn';
  return `${mark}  ${name}: ${detail}${fix ? `\n      Fix: ${fix}` : ''}`;
}
