const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export const DURATION_HINT = 'a duration with its unit, such as 90s, 20m or 1h30m';

/** Milliseconds in `90s`, `20m` or `1h30m`. A bare number is not a duration: its unit would be a guess. */
export function parseDuration(text: string): number | undefined {
  const compact = text.replace(/\s+/g, '').toLowerCase();
  if (!/^(\d+(\.\d+)?(ms|s|m|h|d))+$/.test(compact)) return undefined;
  let total = 0;
  for (const [, amount, unit = ''] of compact.matchAll(/([\d.]+)(ms|s|m|h|d)/g)) {
    total += Number(amount) * (UNITS[unit] ?? 0);
  }
  return Math.round(total);
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)}ms`;
  if (ms < 59_950) return `${Number((ms / 1000).toFixed(1))}s`;
  const seconds = Math.round(ms / 1000);
  const [large, small] =
    seconds < 3600
      ? [`${Math.floor(seconds / 60)}m`, `${seconds % 60}s`]
      : [`${Math.floor(seconds / 3600)}h`, `${Math.floor(seconds / 60) % 60}m`];
  return small.startsWith('0') ? large : large + small;
}
