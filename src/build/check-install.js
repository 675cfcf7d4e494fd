// For `npm install -g <git URL>`, npm 7 to 11 links the package to its temporary clone, deletes the clone, and reports
// success: https://github.com/npm/cli/issues/6984. This stops such an install, and says how to make one that works.
import { existsSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';

const { npm_config_global: isGlobal, npm_config_global_prefix: prefix = '' } = process.env;
const checkout = realpathSync('.');
const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'greychain');
const isLinkToCheckout = existsSync(installed) && realpathSync(installed) === checkout;

if (isGlobal && isLinkToCheckout && basename(checkout).startsWith('git-clone')) {
  console.error('This npm would leave a broken link. Run the same command with --install-links.');
  process.exit(1);
}
