// Writes dist/greychain.html, the whole product in one file, with its SHA-256 and its bill of materials.
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import react from '@vitejs/plugin-react';
import { build, type Rolldown } from 'vite';
import { buildInlinePolicy } from '../model/policy';
import { BUILD_CONSTANTS } from './fingerprint';
import { createBillOfMaterials, formatLicences, sortDistinctLibraries, type Library } from './libraries';
import { PAGE_TFJS_ALIAS } from './tfjs-alias';

const read = (path: string): string => readFileSync(path, 'utf8');
const computeSha256 = (text: string, as: 'hex' | 'base64'): string => createHash('sha256').update(text).digest(as);

/** One classic script, since a page on file:// cannot start a worker that is a module. */
async function bundle(input: string): Promise<{ code: string; css: string; libraries: Library[] }> {
  const { output } = (await build({
    configFile: false,
    logLevel: 'error',
    publicDir: false,
    define: BUILD_CONSTANTS,
    plugins: [react()],
    resolve: { alias: [{ find: /^\.\/script$/, replacement: './script-inline' }, PAGE_TFJS_ALIAS] },
    build: {
      write: false,
      assetsInlineLimit: Infinity,
      cssCodeSplit: false,
      modulePreload: false,
      license: { fileName: 'libraries.json' },
      rolldownOptions: { input, output: { format: 'iife', comments: false, topLevelVar: false } },
    },
  })) as Rolldown.RolldownOutput;
  const readAsset = (ending: string): string =>
    output
      .flatMap((file) => (file.type === 'asset' && file.fileName.endsWith(ending) ? String(file.source) : []))
      .join('');
  return { code: output[0].code, css: readAsset('.css'), libraries: JSON.parse(readAsset('.json')) as Library[] };
}

/** These would end the element, or change how its end is found. In code they stand only inside literals. */
const escapeInlineScript = (text: string): string => text.replace(/<(?=\/?script|!--)/gi, '\\x3C');

const [page, worker] = await Promise.all(['src/ui/main.tsx', 'src/worker/main.ts'].map(bundle));
const libraries = sortDistinctLibraries([...page.libraries, ...worker.libraries]);
const licences = `# Greychain\n\n${read('LICENSE')}\n${read('public/notice.txt')}\n${formatLicences(libraries)}\n`;
const scripts = [`function greychainWorker(){${worker.code}\n}`, page.code].map(escapeInlineScript);
const policy = buildInlinePolicy(scripts.map((script) => computeSha256(script, 'base64')));

const html = read('index.html')
  .replace(/<meta charset.*/, (tag) => `${tag}<meta http-equiv="Content-Security-Policy" content="${policy}">`)
  .replace('/src/ui/icon.svg', `data:image/svg+xml,${encodeURIComponent(read('src/ui/icon.svg'))}`)
  .replace('</head>', () => `<style>${page.css}</style></head>`)
  .replace(/<script.*/, () => scripts.map((script) => `<script>${script}</script>`).join('\n'))
  .concat(`<!--\n${licences.replace(/--(?=!?>)/g, '- -')}-->\n`);
const digest = computeSha256(html, 'hex');

writeFileSync('dist/greychain.html', html);
writeFileSync('dist/greychain.html.sha256', `${digest}  greychain.html\n`);
writeFileSync('dist/greychain.cdx.json', `${JSON.stringify(createBillOfMaterials(libraries, digest), undefined, 2)}\n`);
// The hosted page has the same libraries, and Vite's own list for it would leave out the workers'.
writeFileSync('dist/page/licenses.md', licences);
