import { computed, signal } from "@preact/signals";
import { Moon, Sun } from "lucide-preact";

const KEY = "codegraph-theme";
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

const system = signal(prefersDark.matches ? "dark" : "light");
const chosen = signal(stored(() => localStorage.getItem(KEY)));
const theme = computed(() => chosen.value ?? system.value);

prefersDark.addEventListener("change", ({ matches }) => {
  system.value = matches ? "dark" : "light";
});

theme.subscribe((value) => {
  document.documentElement.dataset.theme = value;
});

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
  chosen.value = value === system.value ? undefined : value;
  stored(() => (chosen.value ? localStorage.setItem(KEY, value) : localStorage.removeItem(KEY)));
}

/** Storage throws where it is forbidden or full. */
function stored<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
