import { contradicted, type Observation, unverified, verified } from '../claim.ts';
import { isCode } from '../code/parse.ts';
import { anchorsIn } from '../reading/anchors.ts';
import { folderOf, inside } from '../tree.ts';
import type { Detector, Scene } from './detector.ts';
import { missing } from './paths.ts';

/** From a rendered README, `../../issues` is a page of the forge. */
const FORGE_PAGE =
  /^(\.\.\/|\/)+([\w.-]+\/){0,2}(issues|pulls?|wiki|releases|actions|discussions|blob|tree|raw|commits?|security|graphs|tags|labels|projects|fork|compare|stargazers|settings)(\/|$)/;
const SITE_SETTINGS = /^(mkdocs\.ya?ml|docusaurus\.config\.\w+|book\.toml|_quarto\.yml)$/;
const MARKDOWN = /\.(md|markdown)$/i;

export const link: Detector<'link'> = async ({ target }, scene) => {
  const { tree, document, text } = scene;
  const [address = '', fragment = ''] = target.split('#');
  const written = decoded(address.replace(/\?.*/, ''));
  if (written === '') return heading(decoded(fragment), document, text);

  const reading = written.startsWith('/') ? inside('', written.slice(1)) : inside(folderOf(document), written);
  const path = reading === undefined ? undefined : tree.follow(reading);
  if (path !== undefined && tree.has(path)) {
    if (fragment === '') return verified(`the commit has ${path || 'its root'}`);
    const page = tree.isFile(path) ? path : tree.named(/^readme\.md$/i).find((file) => folderOf(file) === path);
    const content = page === undefined ? undefined : await tree.read(page);
    if (page === undefined || content === undefined) return unverified(`the headings of ${path} cannot be read`);
    return heading(decoded(fragment), page, content);
  }
  if (FORGE_PAGE.test(written)) return unverified(`${written} is a page of the site that hosts the repository`);
  if (reading === undefined) return contradicted(`${written} is outside the repository`);
  if (path === undefined) return unverified(`${written} leads into a submodule, or through a link that leaves`);
  if (written.includes('\\')) return unverified(`renderers differ on the backslash in ${written}`);
  if (isOnSite(written, path, scene))
    return unverified(`${written} may be an address on a site that is built from the repository`);
  return missing(written, [path], scene);
};

/** Site generators drop a page's extension, serve assets from the root, and fall back from a translation to its original. */
function isOnSite(written: string, path: string, { tree, document }: Scene): boolean {
  if (written.startsWith('/') && !MARKDOWN.test(written) && !isCode(written)) return true;
  if (['md', 'mdx'].some((end) => tree.isFile(`${path.replace(/\.html?$/, '')}.${end}`))) return true;
  const generated = /(^|\/)docs?\//.test(document) && tree.named(SITE_SETTINGS).length > 0;
  return generated && tree.files.some((file) => file.endsWith(`/${written}`));
}

function heading(fragment: string, file: string, text: string): Observation {
  const lines = /^L(\d+)(?:C\d+)?(?:-L?(\d+)(?:C\d+)?)?$/.exec(fragment);
  if (lines) {
    const length = text.replace(/\n$/, '').split('\n').length;
    return (Number(lines[2] ?? lines[1]) <= length ? verified : contradicted)(`${file} ends at line ${length}`);
  }
  if (!MARKDOWN.test(file)) return unverified(`the anchors of ${file} are not read`);
  const wanted = fragment.toLowerCase().replace(/^user-content-/, '');
  const anchors = [...anchorsIn(text), '', 'top', 'readme'];
  if (anchors.includes(wanted)) return verified(`${file} has the anchor #${fragment}`);
  const letters = (anchor: string): string => anchor.replace(/[^\p{L}\p{N}]/gu, '');
  const close = anchors.find((anchor) => letters(anchor) === letters(wanted));
  if (close) return unverified(`${file} has #${close}, and renderers differ on punctuation`);
  return contradicted(`${file} has no heading or anchor #${fragment}`);
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
