// The coordinator's API, as JSON over HTTP. Counts of 64 bits come as strings.

/**
 * @typedef {{reason: string, count: string}} Tally
 * @typedef {{pages: string, articles: string, waiting: string, harvest_rate: number, reasons: Tally[]}} Progress
 * @typedef {{site: string, status: string, health: string, health_detail: string, articles: string, yield: number, last_article_at?: string, next_visit_at?: string}} Source
 * @typedef {{name: string, state: string, state_detail: string, progress: Progress, warnings: string[], flagged_sources: Source[]}} Crawl
 * @typedef {{url: string, headline: string, summary: string, site: string, category: string, relevance: number, score: number, published_at?: string}} Article
 * @typedef {{article: Article, snippet: string, highlights: {start: number, end: number}[]}} SearchResult
 * @typedef {{reason: string, detail: string, path: string[]}} Explanation
 * @typedef {object} Replies
 * @property {{read_only: boolean}} GetServer
 * @property {{crawls: Crawl[]}} ListCrawls
 * @property {{crawl: Crawl}} StartCrawl
 * @property {object} PauseCrawl
 * @property {object} ResumeCrawl
 * @property {object} CancelCrawl
 * @property {{articles: Article[], cursor: string}} ListArticles
 * @property {{article?: Article, cursor: string}} StreamArticles
 * @property {{results: SearchResult[]}} SearchArticles
 * @property {{sources: Source[], next_page_token: string}} ListSources
 * @property {{explanations: Explanation[]}} ExplainUrl
 * @property {{content: string}} RenderReport
 */

export class Refusal extends Error {
  /** @param {{code: string, message: string}} status */
  constructor(status) {
    super(status.message);
    this.code = status.code;
  }
}

/**
 * Yields the replies to one call.
 * @template {keyof Replies} Method
 * @param {Method} method
 * @param {object} request
 * @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<Replies[Method]>}
 */
export async function* stream(method, request, signal) {
  const response = await fetch(`api/${method}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", Authorization: `Bearer ${sessionStorage.getItem("token") ?? ""}` },
    body: JSON.stringify(request),
    signal,
  });
  const reader = (response.body ?? new ReadableStream()).pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) {
      const reply = JSON.parse(line);
      if (reply.error) throw new Refusal(reply.error);
      yield reply;
    }
  }
}

/**
 * @template {keyof Replies} Method
 * @param {Method} method
 * @param {object} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<Replies[Method]>}
 */
export async function call(method, request, signal) {
  for await (const reply of stream(method, request, signal)) return reply;
  throw new TypeError("the reply was cut off");
}
