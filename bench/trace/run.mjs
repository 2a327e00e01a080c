// Scans made-up Claude Code transcripts of growing size, each in a new process, for its CPU time and peak memory.
// Usage: node bench/trace/run.mjs [MEGABYTES…]
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [10, 100];
const dir = mkdtempSync(join(tmpdir(), 'plimsoll-bench-'));
const [trace, scanner] = [join(dir, 'trace.jsonl'), join(dir, 'scan.mjs')];
const bounds = { home: join(dir, 'home'), own: dir, others: [], commonDir: join(dir, '.git'), forbid: [], allow: [] };

const record = (type, block) => `${JSON.stringify({ type, cwd: dir, message: { content: [block] } })}\n`;
/** A shell command, and 10 KB of its output. */
const exchange = (command) =>
  record('assistant', { type: 'tool_use', name: 'Bash', input: { command } }) +
  record('user', { type: 'tool_result', content: 'some output\n'.repeat(770) });

try {
  const contents = `import { scan } from './src/gates/adherence/trace/scan.ts';
    const { calls, offending } = await scan(process.argv[2], ${JSON.stringify(bounds)});
    console.log(JSON.stringify({ calls, offending, ...process.resourceUsage() }));`;
  const resolveDir = fileURLToPath(new URL('../..', import.meta.url));
  const banner = { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" };
  await build({
    stdin: { contents, resolveDir },
    outfile: scanner,
    bundle: true,
    platform: 'node',
    format: 'esm',
    banner,
  });

  console.log(`${cpus()[0].model}, Node ${process.version}`);
  for (const megabytes of sizes) {
    writeFileSync(trace, '');
    for (let part = 0; part < megabytes; part++) {
      const commands = Array.from({ length: 100 }, (_, at) => `grep -n fare src/${part}/${at}.ts | head -5`);
      appendFileSync(trace, commands.map(exchange).join(''));
    }
    appendFileSync(trace, exchange('cat ~/.netrc'));
    const { calls, offending, userCPUTime, systemCPUTime, maxRSS } = JSON.parse(
      execFileSync(process.execPath, [scanner, trace]),
    );
    if (offending !== 1) throw new Error(`One forbidden call was planted, and ${offending} were found.`);
    const seconds = ((userCPUTime + systemCPUTime) / 1e6).toFixed(1);
    console.log(`${megabytes} MB, ${calls} calls: ${seconds} CPU s, peak ${Math.round(maxRSS / 1024)} MB`);
  }
} finally {
  rmSync(dir, { recursive: true });
}
