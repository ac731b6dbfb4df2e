// The combinations that web-findings.test.ts and desktop-findings.test.ts leave out.
import { describe, test } from 'vitest';
import { buggy, fixed, recheckByCommand, recheckByTool } from './findings.js';

describe.concurrent('findings of format 1', () => {
  test.for(fixed('web-hang', 'web-views', 'web-loads', 'desktop-modal', 'desktop-loads'))(
    'argus-regression: %s is %s',
    recheckByCommand,
  );

  test.for([...buggy('desktop-loads'), ...fixed('web-loads', 'desktop-loads')])(
    'regression_check: %s is %s',
    recheckByTool,
  );
});
