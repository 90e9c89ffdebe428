/** Concepts where the code is: on the graph's cards, beside a symbol, and as a list. */

import { href, route } from "../route";
import type { Card } from "../views";
import { type Concept, useShelf } from "./shelf";

/** They can change without the index changing, so each step through the app asks again. */
export const useConcepts = () => useShelf((shelf) => shelf.concepts(), [route.value]);

/** The concepts that are attached to what a card stands for, or to something in it if that is a folder. */
export function conceptsOn({ kind, key }: Card, all: Concept[]): Concept[] {
  const isOn = ({ id, filePath, lost }: Concept["attachments"][number]) =>
    !lost && (kind === "folder" ? filePath.startsWith(`${key}/`) : id === key);
  return all.filter((concept) => concept.attachments.some(isOn));
}

/** Those of a symbol and of its file. */
export function ConceptsOf({ id, filePath }: { id: string; filePath: string }) {
  const isHere = (it: Concept["attachments"][number]) => it.id === id || it.qualifiedName === filePath;
  const concepts = (useConcepts().data ?? []).filter((concept) => concept.attachments.some(isHere));
  return concepts.length > 0 ? <ConceptList concepts={concepts} /> : null;
}

export function ConceptList({ concepts }: { concepts: Concept[] }) {
  return (
    <ul class="concepts" aria-label="Concepts">
      {concepts.map(({ name, kind, summary, relations, attachments }) => (
        <li key={name}>
          <strong>{name}</strong> <span class="faint">{kind}</span>
          {summary && <p>{summary}</p>}
          {relations.map(({ relation, target }) => (
            <p key={`${relation} ${target}`} class="faint">
              {relation.replaceAll("_", " ")} {target}
            </p>
          ))}
          {attachments.map(({ id, qualifiedName, lost }) => (
            <p key={id}>
              {lost ? (
                <span class="faint">lost its target, {qualifiedName}</span>
              ) : (
                <a href={href({ view: "symbol", at: id })}>{qualifiedName}</a>
              )}
            </p>
          ))}
        </li>
      ))}
    </ul>
  );
}
