/** Stands, in a name, for a part that only TeX can compute. */
export const UNKNOWN = '\0';

export function isComputed(name: string): boolean {
  return name.includes(UNKNOWN);
}

/** Whether a name could be what a computed one comes to. */
export function fits(name: string, shape: string): boolean {
  const [first = '', ...parts] = shape.split(UNKNOWN);
  const last = parts.pop();
  if (last === undefined) return name === shape;
  if (!name.startsWith(first)) return false;
  let at = first.length;
  for (const part of parts) {
    const found = name.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return name.length - last.length >= at && name.endsWith(last);
}

export function shown(shape: string): string {
  return shape.replaceAll(UNKNOWN, '…');
}
