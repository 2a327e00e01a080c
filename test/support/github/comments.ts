import { z } from 'zod';
import type { Route, State } from './api.ts';
import { pageOf } from './pages.ts';
import { NO_PERMISSION, read, refuse } from './refusals.ts';

/** Its id is its place in the list, from 1. */
export interface FakeComment {
  repo: string;
  number: number;
  /** Null for a deleted account. */
  author: string | null;
  body: string;
}

const fields = z.strictObject({
  body: z.string().min(1).max(65_536, 'Body is too long (maximum is 65536 characters)'),
});

export const COMMENT_ROUTES: Record<string, Route> = {
  'GET issues/id/comments'(state, request, repo, id) {
    const number = threadOf(state, repo, id);
    const thread = state.comments.filter((comment) => comment.repo === repo && comment.number === number);
    return pageOf(state, request, thread, (comment) => json(state, comment));
  },

  'POST issues/id/comments'(state, request, repo, id) {
    const number = threadOf(state, repo, id);
    if (state.readOnly.includes(repo)) refuse(403, NO_PERMISSION);
    const comment = { repo, number, author: state.login, ...read(fields, request) };
    state.comments.push(comment);
    return { status: 201, body: json(state, comment) };
  },

  // As on GitHub, whoever can write to a repository can edit anyone's comment in it.
  'PATCH issues/comments/id'(state, request, repo, id) {
    const comment = state.comments[Number(id) - 1];
    if (comment?.repo !== repo) refuse(404, 'Not Found');
    if (state.readOnly.includes(repo)) refuse(403, NO_PERMISSION);
    return { status: 200, body: json(state, Object.assign(comment, read(fields, request))) };
  },
};

function threadOf({ pulls, issues }: State, repo: string, id: string) {
  const thread = [...pulls, ...issues].find((item) => item.repo === repo && item.number === Number(id));
  return thread?.number ?? refuse(404, 'Not Found');
}

function json(state: State, comment: FakeComment) {
  const { repo, number, author, body } = comment;
  const id = state.comments.indexOf(comment) + 1;
  return {
    id,
    html_url: `${state.url}/${repo}/pull/${number}#issuecomment-${id}`,
    user: author && { login: author },
    body,
  };
}
