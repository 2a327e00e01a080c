import * as z from 'zod';
import { Blocked } from '../../domain/errors.ts';
import type { Ask } from './connection.ts';
import type { GitHubRepo } from './remote.ts';

export interface Comment {
  id: number;
  url: string;
  /** Null once the account has been deleted. */
  author: string | null;
  body: string;
}

export interface Comments {
  /** The login that this token's comments appear under. */
  account(): Promise<string>;
  /** All the comments on an issue or a pull request, oldest first. */
  listComments(repo: GitHubRepo, number: number): Promise<Comment[]>;
  createComment(repo: GitHubRepo, number: number, body: string): Promise<Comment>;
  updateComment(repo: GitHubRepo, id: number, body: string): Promise<Comment>;
}

const PAGE_SIZE = 100;
const MOST_PAGES = 100;

const commentAnswer = z
  .object({
    id: z.number(),
    html_url: z.string(),
    user: z.object({ login: z.string() }).nullable(),
    body: z.string().nullish(),
  })
  .transform(({ id, html_url, user, body }) => ({ id, url: html_url, author: user?.login ?? null, body: body ?? '' }));

const viewerAnswer = z.object({ viewer: z.object({ login: z.string() }) });

export function commentsOver(ask: Ask): Comments {
  return {
    // REST's /user refuses the token of an app, such as the one that GitHub Actions gives a job.
    async account() {
      const { viewer } = await ask('find out whose token this is', viewerAnswer, async ({ graphql }) => ({
        data: await graphql('query { viewer { login } }'),
      }));
      return viewer.login;
    },

    async listComments({ owner, repo }, number) {
      const action = `read the comments on ${owner}/${repo}#${number}`;
      const comments: Comment[] = [];
      // By number, and not by the `link` header, which could send the token to another address.
      for (let page = 1; page <= MOST_PAGES; page++) {
        const found = await ask(action, commentAnswer.array(), ({ issues }) =>
          issues.listComments({ owner, repo, issue_number: number, per_page: PAGE_SIZE, page }),
        );
        comments.push(...found);
        if (found.length < PAGE_SIZE) return comments;
      }
      throw new Blocked(`Could not ${action}: they reach the limit of ${PAGE_SIZE * MOST_PAGES}.`);
    },

    createComment: ({ owner, repo }, number, body) =>
      ask(`comment on ${owner}/${repo}#${number}`, commentAnswer, ({ issues }) =>
        issues.createComment({ owner, repo, issue_number: number, body }),
      ),

    updateComment: ({ owner, repo }, id, body) =>
      ask(`edit a comment in ${owner}/${repo}`, commentAnswer, ({ issues }) =>
        issues.updateComment({ owner, repo, comment_id: id, body }),
      ),
  };
}
