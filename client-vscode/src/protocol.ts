// The server's commands, as far as the extension uses them. The engine's `api` package defines them.

export const NOTE_KINDS = ["lesson", "decision", "preference", "fact", "how-to", "event", "note"];

export interface Node {
  id: string;
  type: "note" | "code";
  kind: string;
  title: string;
  path: string;
  uri: string;
  /** Counted from one. */
  line: number;
}

export interface SearchRequest {
  query: string;
  type?: string;
  kind?: string;
  limit?: number;
  cursor?: string;
  prefix?: boolean;
  /** The URI of the file being edited, whose project is preferred. */
  currentFile?: string;
}

export interface Hit extends Node {
  snippet: string;
  /** Slices of `snippet`, in code points. */
  highlights: [number, number][];
  score: number;
  confidence: number;
  tier: "strong" | "medium" | "weak";
  matched: number;
  terms: number;
  flags: string[];
  date: string | null;
  replaces: string | null;
}

export interface SearchResult {
  hits: Hit[];
  nextCursor: string | null;
  corrections: { from: string; to: string }[];
  notices: string[];
}

export interface TermHit {
  term: string;
  where: "strong-exact" | "strong-syn" | "weak-exact" | "weak-syn";
  base: number;
  idf: number;
  via: string;
  fields: string[];
}

export interface ExplainedHit extends Hit {
  termHits: TermHit[];
  boosts: { name: string; factor: number }[];
  round: number;
  similarity: number | null;
  exact: boolean;
}

export type Exclusion =
  "no-match" | "policy" | "filter" | "precision-floor" | "tail-trim" | "limit";

export interface Target {
  id: string;
  excluded: Exclusion | null;
  reason: string;
  termHits: TermHit[];
  strongTerms: string[];
}

export interface ExplainResult extends SearchResult {
  terms: string[];
  rounds: string[];
  hits: ExplainedHit[];
  dropped: { id: string; excluded: Exclusion }[];
  target: Target | null;
}

export interface Memory extends Node {
  date: string | null;
  text: string;
  flags: string[];
  quoteLine: number;
  replaces: string | null;
  transcript: { command: string } | null;
}

export interface RecallResult {
  memories: Memory[];
  summary: string;
  stale: boolean;
}

export interface FileMemory extends Node {
  date: string | null;
  flags: string[];
  snippet: string;
  via: "about" | "paths" | "mentions";
}

export interface GraphNode extends Node {
  package: string | null;
  project: string | null;
}

export interface Graph {
  nodes: GraphNode[];
  edges: {
    from: string;
    to: string;
    relation: string;
    count: number;
    evidence: { path: string; line: number }[];
  }[];
  unresolved: { relation: string; name: string; reason: string; path: string; line: number }[];
  truncations: string[];
}

export interface ShowResult extends Node, Graph {
  text: string | null;
  frontmatter: string | null;
  date: string | null;
  signature: string | null;
  doc: string | null;
  flags: string[];
  nextOffset: number | null;
}

export interface HookResult {
  state: "off" | "enabled" | "missing" | "changed" | "unavailable";
  message: string;
  folder: string | null;
  previous: string | null;
  changes: string[];
  script: string | null;
  lastRun: { time: string; outcome: string; message: string } | null;
}

export interface Attempt {
  time: string;
  succeeded: boolean;
  reason: string | null;
  advice: string | null;
}

export interface Project {
  name: string;
  path: string;
  uri: string;
  codeFiles: number;
  symbols: number;
  notes: number;
  sections: number;
  edges: number;
  externals: number;
  generation: number;
  indexedAt: string | null;
  indexedRevision: string | null;
  head: string | null;
  freshness: "Current" | "Outdated" | "Unknown";
  uncommitted: number | null;
  diagnostics: {
    code: string;
    count: number;
    examples: { path: string; line: number; message: string }[];
  }[];
  hook: HookResult;
  lastAttempt: Attempt | null;
}

export interface StatusResult {
  state: "indexing" | "ready";
  root: string | null;
  files: number;
  sections: number;
  symbols: number;
  skipped: { path: string; reason: string }[];
  stores: {
    name: string;
    path: string;
    enabled: boolean;
    exists: boolean;
    files: number;
    sections: number;
  }[];
  projects: Project[];
  lastAttempt: Attempt | null;
  warnings: string[];
}

export interface RememberRequest {
  text: string;
  kind: string;
  about?: string[];
  supersedes?: string;
  personal?: boolean;
  force?: boolean;
}

export interface Written {
  path: string;
  uri: string;
  notices: string[];
}

/** The `memls/status` notification. */
export interface IndexStatus {
  workspace: string | null;
  state: "indexing" | "ready" | "failed";
  stage: string | null;
  done: number | null;
  total: number | null;
  generation: number;
  files: number;
  sections: number;
  symbols: number;
  skipped: number;
  error: string | null;
}

interface Operation<Request, Result> {
  request: Request;
  result: Result;
}

export interface Operations {
  search: Operation<SearchRequest, SearchResult>;
  explain: Operation<SearchRequest & { id?: string }, ExplainResult>;
  recall: Operation<{ question: string }, RecallResult>;
  show: Operation<{ id: string; offset?: number }, ShowResult>;
  expand: Operation<{ id: string; depth: number }, Graph>;
  status: Operation<object, StatusResult>;
  reindex: Operation<object, { files: number; skipped: unknown[] }>;
  hook: Operation<{ operation: "preview" | "install" | "remove"; project?: string }, HookResult>;
  remember: Operation<RememberRequest, Written>;
  alias: Operation<{ name: string; target: string; personal: boolean }, Written>;
  confirm: Operation<{ id: string[] }, object>;
  fileMemories: Operation<{ uri: string }, { memories: FileMemory[] }>;
  symbolAt: Operation<
    { uri: string; position: { line: number; character: number } },
    { symbol: Node | null }
  >;
}
