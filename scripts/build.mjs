// Builds dist/: the command line, the daemon, and the bundle that Temporal's workflow sandbox loads.

import { chmod, cp, readFile, rm, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { runInNewContext } from 'node:vm';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { build } from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const { version } = JSON.parse(await readFile('package.json', 'utf8'));

const shared = {
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  outdir: 'dist',
  loader: { '.md': 'text' },
  define: { PLIMSOLL_BUILD: JSON.stringify({ version, time: Date.now() }) },
  logLevel: 'warning',
};

/** The SDK's protocol definitions are 1.5 MB of object literal. As a JSON string they load in a fraction of the time. */
const protocolAsJson = {
  name: 'protocol-as-json',
  setup: ({ onLoad }) =>
    onLoad({ filter: /@temporalio\/proto\/protos\/json-module\.js$/ }, async ({ path }) => {
      const source = await readFile(path, 'utf8');
      const asJson = (_, literal) =>
        `.addJSON(JSON.parse(${JSON.stringify(JSON.stringify(runInNewContext(`(${literal})`)))}));`;
      return { contents: source.replace(/\.addJSON\((\{.*\})\);/s, asJson) };
    }),
};

await rm('dist', { recursive: true, force: true });
const [{ code }] = await Promise.all([
  bundleWorkflowCode({
    workflowsPath: fileURLToPath(new URL('../src/workflows/index.ts', import.meta.url)),
    logger: new DefaultLogger('WARN'),
    // Keeps the path of the machine that built it out of the bundle.
    webpackConfigHook: (config) => ({
      ...config,
      output: { ...config.output, devtoolModuleFilenameTemplate: '[resource-path]' },
    }),
  }),
  // The command line starts often, so its libraries are bundled: finding them on disk would double its start-up.
  build({
    ...shared,
    entryPoints: { plimsoll: 'src/cli/main.ts' },
    chunkNames: 'cli-[hash]',
    external: ['libpg-query'],
    plugins: [protocolAsJson],
    banner: {
      js: "import { createRequire as require_ } from 'node:module'; const require = require_(import.meta.url);",
    },
  }),
  build({
    ...shared,
    entryPoints: { daemon: 'src/engine/daemon.ts', installer: 'src/engine/installer.ts' },
    chunkNames: 'daemon-[hash]',
    packages: 'external',
  }),
]);
await writeFile('dist/workflows.js', code);
await cp('labelled-set', 'dist/labelled-set', { recursive: true });
await chmod('dist/plimsoll.js', 0o755);
