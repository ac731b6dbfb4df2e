import { inPackage } from '../../../system/paths.js';

// A small, slowly growing heap keeps the helper's memory flat under the garbage of a tree read.
const NODE_FLAGS = ['--max-semi-space-size=2', '--heap-growing-percent=10', '--v8-pool-size=1'];

export const LINUX_HELPER: [string, ...string[]] = [
  process.execPath,
  ...NODE_FLAGS,
  inPackage('dist/linux-helper/main.js'),
];
