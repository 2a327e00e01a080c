/** A small repository whose truth is known. Whatever is called `ghost` is only in comments, strings or look-alikes. */
export const SPECIMEN: Record<string, string> = {
  'README.md': '# Specimen\n',
  'docs/setup.md': '# Setup\n\n```sh\n# Ghost\n```\n\n<!-- <a id="ghost"></a> -->\n\nSpoof\n',
  'docs/notes.md.bak': 'See src/ghost.ts.\n',
  'package.json': JSON.stringify({
    description: 'npm run ghost needs ghost and node >=16',
    engines: { node: '>=20', npm: '>=9' },
    scripts: { compile: 'tsc' },
    config: { spoof: '1.0.0' },
    dependencies: { express: '^5.1.0', 'spoof-core': '1.0.0' },
  }),
  Makefile: '.PHONY: spoof\nspoof_flags := 1\npackage:\n\techo spoof: done\n# ghost:\n',
  'src/app.ts': `
    import pg from 'pg';
    import 'scope/deep/file.js';
    // export function ghost() {} import 'ghost'; process.env.GHOST
    const hint = "export function ghost() {} import 'ghost'; process.env.GHOST; const SPAN = 1";
    /* const SPAN = 1; */
    export const SPAN = 64, SPAN_LIMIT = 2;
    export function open() { return spoof(process.env.PORT, settings.env.SPOOF); }`,
  'src/view.tsx': 'export const View = () => <p>function ghost() </p>;',
  'src/util.js': 'function helper() {} // function ghost() {}',
  'src/load.py': '"""\ndef ghost(): ...\n"""\ndef load(): ...\n',
  'src/store.go': 'package store\n// func ghost() {}\nfunc Store() {}\n',
  'src/rope.rs': 'const SKETCH: &str = r#"fn ghost() {}"#;\npub fn splice() {}\n',
  'routes/a.sql': '-- There are 3 files here.\n',
  'routes/b.sql': '',
  'routes-old/c.sql': '',
  'routes-old/d.sql': '',
};
