import type { Answer, FakeRequest } from '../fake-server.ts';

/** The page of a list that a request asks for. */
export function pageOf<T>(
  site: { url: string },
  { path, query }: FakeRequest,
  all: T[],
  json: (item: T) => object,
): Answer {
  const size = Math.min(Number(query.per_page ?? 30), 100);
  const page = Number(query.page ?? 1);
  const next = `${site.url}${path}?${new URLSearchParams({ ...query, page: String(page + 1) })}`;
  return {
    status: 200,
    headers: all.length > page * size ? { link: `<${next}>; rel="next"` } : {},
    body: all.slice((page - 1) * size, page * size).map(json),
  };
}
