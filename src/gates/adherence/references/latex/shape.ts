/** Stands, in a name, for a part that only TeX can compute. */
export const UNKNOWN = '\0';

export function isComputed(name: string): boolean {
  return name.includes(UNKNOWN);
}

/** A test of whether a name could be what a computed one comes to. */
export function fitting(shape: string): (name: string) => boolean {
  const [first = '', ...parts] = shape.split(UNKNOWN);
  const last = parts.pop();
  if (last === undefined) return (name) => name === shape;
  return (name) => {
    if (!name.endsWith(last) || !name.startsWith(first)) return false;
    let at = first.length;
    for (const part of parts) {
      const found = name.indexOf(part, at);
      if (found < 0) return false;
      at = found + part.length;
    }
    return at <= name.length - last.length;
  };
}

export function shown(shape: string): string {
  return shape.replaceAll(UNKNOWN, '…');
}
