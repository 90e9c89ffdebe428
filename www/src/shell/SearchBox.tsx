import { Search } from "lucide-preact";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Badge, Name } from "../panes/Badge";
import { type Brief, useView } from "../views";

const MAX_MATCHES = 30;

interface Props {
  label: string;
  /** The main box is the one that `/` and Ctrl+K lead to. */
  isMain?: boolean;
  onChoose(symbol: Brief): void;
}

export function SearchBox({ label, isMain, onChoose }: Props) {
  const [id, input] = [useId(), useRef<HTMLInputElement>(null)];
  const [text, setText] = useState("");
  const [active, setActive] = useState(0);
  const [isOpen, setOpen] = useState(false);
  // Enter may come before the results for the last letter do, and must not choose from older ones.
  const [isEntered, setEntered] = useState(false);
  const { data, error, isCurrent } = useView("search", text.trim() ? { query: text, limit: MAX_MATCHES } : undefined);
  const results = data?.map((match) => match.node);
  const isShown = isOpen && (results ?? error) !== undefined;

  const choose = (symbol: Brief) => {
    setText("");
    input.current?.blur();
    onChoose(symbol);
  };
  useEffect(() => {
    if (!isEntered || !isCurrent) return;
    setEntered(false);
    if (results?.[active]) choose(results[active]);
  });
  useEffect(() => document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" }), [active]);
  useLayoutEffect(() => {
    if (!isMain) return input.current?.focus();
    const focus = (event: KeyboardEvent) => {
      const isTyping = (event.composedPath()[0] as Element).matches("input, textarea");
      if (event.key === "/" ? isTyping : event.key !== "k" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      input.current?.focus();
    };
    addEventListener("keydown", focus);
    return () => removeEventListener("keydown", focus);
  }, []);

  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && results?.length) {
      event.preventDefault();
      setActive((active + step + results.length) % results.length);
    }
    if (event.key === "Enter" && !event.isComposing) setEntered(true);
    if (event.key === "Escape") input.current?.blur();
  };
  return (
    <search class={`search ${isMain ? "main" : ""}`}>
      <Search />
      <input
        ref={input}
        type="search"
        placeholder={label}
        aria-label={label}
        aria-controls={id}
        aria-autocomplete="list"
        aria-activedescendant={isShown && results?.length ? `${id}-${active}` : undefined}
        autocomplete="off"
        spellcheck={false}
        value={text}
        onInput={(event) => {
          setText(event.currentTarget.value);
          setActive(0);
        }}
        onKeyDown={onKeyDown}
        onFocus={() => setOpen(true)}
        onBlur={() => setOpen(false)}
      />
      {isMain && !isOpen && !text && <kbd>/</kbd>}
      <div
        id={id}
        class="results"
        role="listbox"
        aria-label="Matches"
        aria-busy={!isCurrent}
        hidden={!isShown}
        onMouseDown={(event) => event.preventDefault()}
      >
        {results?.map((symbol, place) => (
          // biome-ignore lint/a11y: the focus stays in the input, which handles the keys.
          <div
            key={symbol.id}
            id={`${id}-${place}`}
            role="option"
            aria-selected={place === active}
            onClick={() => choose(symbol)}
            onMouseMove={() => setActive(place)}
          >
            <Badge kind={symbol.kind} />
            <Name symbol={symbol} />
            <span class="place">
              <bdi>{symbol.filePath}</bdi>
            </span>
          </div>
        ))}
        {!results?.length && <p>{error ?? "Nothing has that name. Try Ask for a question in words."}</p>}
      </div>
    </search>
  );
}
