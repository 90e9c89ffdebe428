import { type Remote, wrap } from "comlink";

/** A worker whose pending calls fail when it ends. Left to itself, a call to a dead worker waits for ever. */
export class Thread<Api> {
  readonly #remote: Remote<Api>;
  readonly #pending = new Set<(reason: unknown) => void>();
  #ended?: { reason: unknown };

  constructor(private readonly worker: Worker) {
    this.#remote = wrap<Api>(worker);
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      this.end(new Error(event.message ?? "a part of the indexer could not be downloaded; check the connection"));
    });
  }

  call<Result>(action: (remote: Remote<Api>) => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#ended) return reject(this.#ended.reason);
      this.#pending.add(reject);
      action(this.#remote)
        .then(resolve, reject)
        .finally(() => this.#pending.delete(reject));
    });
  }

  end(reason: unknown = new Error("the project was closed")): void {
    this.#ended ??= { reason };
    this.worker.terminate();
    for (const reject of this.#pending) reject(reason);
  }
}
