import { signal } from "@preact/signals";
import { Moon, Sun } from "lucide-preact";

const KEY = "codegraph-theme";
const system = matchMedia("(prefers-color-scheme: dark)");

/** The user's choice, or else the system's. */
const theme = signal(stored(() => localStorage.getItem(KEY)) ?? (system.matches ? "dark" : "light"));

theme.subscribe((value) => {
  document.documentElement.dataset.theme = value;
});

system.addEventListener("change", () => choose(system.matches ? "dark" : "light"));

export function ThemeButton() {
  const other = theme.value === "dark" ? "light" : "dark";
  const label = `Switch to the ${other} theme`;
  return (
    <button type="button" class="icon" aria-label={label} title={label} onClick={() => choose(other)}>
      {other === "dark" ? <Moon /> : <Sun />}
    </button>
  );
}

/** Choosing what the system has means following the system again. */
function choose(value: string) {
  theme.value = value;
  stored(() =>
    (value === "dark") === system.matches ? localStorage.removeItem(KEY) : localStorage.setItem(KEY, value),
  );
}

/** Storage throws where it is forbidden or full. */
function stored<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
