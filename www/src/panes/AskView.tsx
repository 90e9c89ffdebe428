/** A question in words, and the answer that an agent would get from `explore`. */

import { Check, Copy, CornerDownLeft } from "lucide-preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { number } from "../format";
import { go, href } from "../route";
import { notice } from "../session";
import { useView } from "../views";

export function AskView({ question }: { question?: string }) {
  const answer = useView("explore", question ? { query: question } : undefined);
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (box.current) box.current.value = question ?? "";
    box.current?.focus();
  }, [question]);
  const ask = (event: Event) => {
    event.preventDefault();
    go({ view: "ask", at: box.current?.value.trim() });
  };
  return (
    <main class="centre asking">
      <form onSubmit={ask}>
        <textarea
          ref={box}
          aria-label="Question"
          placeholder="Ask how something works, name some symbols, or paste a stack trace"
          onKeyDown={(event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && ask(event)}
        />
        <button type="submit" class="button primary">
          Ask <CornerDownLeft />
        </button>
      </form>
      {!question && <Suggestions />}
      {answer.error && <p class="message">{answer.error}</p>}
      {answer.data !== undefined && (
        <section class="answer" aria-label="Answer" aria-busy={!answer.isCurrent}>
          <div class="bar">
            <span class="faint">{number(answer.data.length)} characters, as an agent would get them</span>
            <CopyButton key={answer.key} text={`${question}\n\n${answer.data}`} />
          </div>
          <AnswerText text={answer.data} />
        </section>
      )}
    </main>
  );
}

function Suggestions() {
  const central = useView("view_architecture", { part: "" }).data?.groups[0]?.items ?? [];
  const questions = [
    "Give me an overview of this project",
    ...central.slice(0, 3).map(({ name }) => `How does ${name} work?`),
  ];
  return (
    <div class="suggestions">
      <p>
        The answer is the source that matters and the calls that connect it, ready to paste into a chat. No model is
        involved.
      </p>
      {[...new Set(questions)].map((question) => (
        <a key={question} class="button" href={href({ view: "ask", at: question })}>
          {question}
        </a>
      ))}
    </div>
  );
}

function CopyButton({ text }: { text: string }) {
  const [isCopied, setCopied] = useState(false);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      notice.value = { tone: "warning", text: "The browser does not allow copying. Select the answer instead." };
    }
  };
  return (
    <button type="button" class="button" onClick={copy}>
      {isCopied ? <Check /> : <Copy />} {isCopied ? "Copied" : "Copy for a chat"}
    </button>
  );
}

/** The text as it is, with links on its places: a file's heading, a line's number and each `path:line`. */
function AnswerText({ text }: { text: string }) {
  const paths = useView("view_paths", {}).data;
  const known = useMemo(() => new Set(paths), [paths]);
  const link = (label: string, path: string, line?: string) => {
    const site = line && `${path}:${line}`;
    return <a href={href({ view: "symbol", at: site ?? path, site })}>{label}</a>;
  };
  let file = "";
  const lines = text
    .trimEnd()
    .split("\n")
    .map((line) => {
      const [, lineNumber, code] = /^ *(\d+)\t(.*)$/.exec(line) ?? [];
      if (lineNumber && file) {
        return (
          <div class="code">
            {link(lineNumber, file, lineNumber)}
            <span>{code}</span>
          </div>
        );
      }
      const heading = [line, line.split(" ")[0] ?? ""].find((path) => known.has(path));
      file = heading ?? file;
      const words = line.split(/([^\s(),]+)/).map((word) => {
        const [path = "", place] = word.split(":");
        return known.has(path) ? link(word, path, place?.match(/^\d+/)?.[0]) : word;
      });
      return <div class={heading ? "file" : line.startsWith("…") ? "prose fold" : "prose"}>{words}</div>;
    });
  return <div class="text">{lines}</div>;
}
