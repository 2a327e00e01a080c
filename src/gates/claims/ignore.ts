import picomatch from 'picomatch';

export type IgnoreRule = { negated: boolean; matches(path: string): boolean };

/** The rules of the .gitignore in a folder. A missing path has no type, so `build/` matches a file of that name too. */
export function ignoreRules(folder: string, text: string): IgnoreRule[] {
  const prefix = folder && `${folder}/`;
  return text.split('\n').flatMap((line) => {
    const pattern = line.trim().replace(/^!/, '').replace(/\/$/, '');
    if (pattern.replace(/^\//, '') === '' || pattern.startsWith('#') || pattern.length > 300) return [];
    const glob = pattern.includes('/') ? pattern.replace(/^\//, '') : `**/${pattern}`;
    const fits = picomatch(glob, { dot: true, nobrace: true, noextglob: true, nonegate: true });
    const matches = (path: string): boolean => path.startsWith(prefix) && fits(path.slice(prefix.length));
    return { negated: line.startsWith('!'), matches };
  });
}

/** As in git, the last rule that matches decides, and nothing inside an ignored folder comes back. */
export function isIgnored(rules: readonly IgnoreRule[], path: string): boolean {
  const parts = path.split('/');
  return parts.some((_, index) => {
    const ancestor = parts.slice(0, index + 1).join('/');
    return rules.findLast((rule) => rule.matches(ancestor))?.negated === false;
  });
}
