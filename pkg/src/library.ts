/** The questions that a graph answers, the same in Node and in a page. The core answers them: this only names them. */

export interface Node {
  id: string;
  kind: string;
  name: string;
  qualifiedName: string;
  filePath: string;
  language: string;
  /** Lines start at 1, and columns at 0. */
  startLine: number;
  endLine: number;
  startColumn: number;
  endColumn: number;
  docstring?: string;
  signature?: string;
  visibility: "public" | "protected" | "internal" | "private" | null;
  isExported: boolean;
  isAsync: boolean;
  isStatic: boolean;
  isAbstract: boolean;
  updatedAt: number;
}

export interface Edge {
  source: string;
  target: string;
  kind: string;
  filePath: string;
  line: number;
  column: number;
  metadata: { confidence: number; resolvedBy: "exact" | "inferred"; refName: string };
  provenance: null;
}

export interface SearchOptions {
  kinds?: string[];
  languages?: string[];
  /** The default is 100. */
  limit?: number;
  offset?: number;
}

export interface SearchResult {
  node: Node;
  score: number;
}

export interface Neighbour {
  node: Node;
  edge: Edge;
}

export interface Subgraph {
  nodes: Map<string, Node>;
  edges: Edge[];
  roots: string[];
}

export interface ContextOptions {
  maxNodes?: number;
  includeCode?: boolean;
  /** With `"json"` the string holds a `TaskContext`, and `"object"` gives it parsed. */
  format?: "markdown" | "json" | "object";
}

export interface TaskContext {
  query: string;
  summary: string;
  entryPoints: Node[];
  nodes: Node[];
  edges: Edge[];
  codeBlocks: { filePath: string; startLine: number; endLine: number; language: string; content: string }[];
  relatedFiles: string[];
}

/** Contents by path. Paths are relative, with `/` between their parts. */
export type Files = Record<string, string | Uint8Array<ArrayBuffer>>;

/** A page must not wait for its worker, so there a look-up gives a promise. In Node it gives its result. */
export type Answer<InPage extends boolean, Result> = InPage extends true ? Promise<Result> : Result;

export abstract class Questions<InPage extends boolean> {
  /** A tool's answer as text. Tools and their arguments are those of the MCP server, without the prefix. */
  abstract text(tool: string, args?: object): Promise<string>;

  /** A tool's answer as its command prints it with `--json`. */
  abstract json<Result = unknown>(tool: string, args?: object): Promise<Result>;

  protected abstract lookUp<Raw, Result = Raw>(
    tool: string,
    args: object,
    shape?: (raw: Raw) => Result,
  ): Answer<InPage, Result>;

  /** Symbols by a name, a part of one or a misspelling, best first. */
  searchNodes(query: string, { kinds, languages, limit, offset }: SearchOptions = {}): Answer<InPage, SearchResult[]> {
    return this.lookUp<SearchResult[]>("searchNodes", { query, kinds, languages, limit, offset });
  }

  getNode(id: string): Answer<InPage, Node | null> {
    return this.lookUp<Node | null>("getNode", { id });
  }

  getCallers(id: string, depth = 1): Answer<InPage, Neighbour[]> {
    return this.lookUp<Neighbour[]>("getCallers", { id, depth });
  }

  getCallees(id: string, depth = 1): Answer<InPage, Neighbour[]> {
    return this.lookUp<Neighbour[]>("getCallees", { id, depth });
  }

  /** A symbol with its members, and all that depends on them. */
  getImpactRadius(id: string, depth = 3): Answer<InPage, Subgraph> {
    return this.lookUp("getImpactRadius", { id, depth }, (raw: Omit<Subgraph, "nodes"> & { nodes: Node[] }) => {
      return { ...raw, nodes: new Map(raw.nodes.map((node) => [node.id, node])) };
    });
  }

  /** What to know before starting a task. */
  buildContext(task: string, options: ContextOptions & { format: "object" }): Promise<TaskContext>;
  buildContext(task: string, options?: ContextOptions): Promise<string>;
  buildContext(task: string, { maxNodes, includeCode, format }: ContextOptions = {}): Promise<string | TaskContext> {
    const args = { task, maxNodes, includeCode };
    return format === "object" ? this.json<TaskContext>("context", args) : this.text("context", { ...args, format });
  }
}
