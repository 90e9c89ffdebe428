/** Lists of related symbols, for the details panel. */

import { ChevronRight } from "lucide-preact";
import { useState } from "preact/hooks";
import { number, pathEnd } from "../format";
import { symbolHref } from "../route";
import type { Confidence, Group, Relation } from "../views";
import { Badge, ownerOf } from "./Badge";

/** A long list starts short, so that the lists below it stay in sight. */
const FIRST_ROWS = 8;

const MEANINGS: Record<Confidence, string> = {
  exact: "Certain: resolved by scope, import or declared type",
  inferred: "Certain: resolved by an inferred type",
  dispatch: "Through an interface or a base class",
  possible: "Only the name matches: the receiver's type is unknown",
};

export function Groups({ groups }: { groups: Group[] }) {
  return groups.map((group) => <List key={group.title} {...group} />);
}

function List({ title, total, items }: Group) {
  const [isWhole, setWhole] = useState(items.length <= FIRST_ROWS + 2);
  return (
    <details class="group" open>
      <summary class="heading">
        <ChevronRight /> {title} <span>{number(total)}</span>
      </summary>
      <ul aria-label={title}>
        {(isWhole ? items : items.slice(0, FIRST_ROWS)).map((item) => (
          <Row key={item.id} {...item} />
        ))}
      </ul>
      {!isWhole && (
        <button type="button" class="link more" onClick={() => setWhole(true)}>
          Show {number(items.length - FIRST_ROWS)} more
        </button>
      )}
      {isWhole && total > items.length && <p class="more">{number(total - items.length)} more are not listed</p>}
    </details>
  );
}

function Row(relation: Relation) {
  const { id, name, kind, filePath, startLine, site, sites, confidence } = relation;
  const place = site ?? (kind === "file" ? filePath : `${filePath}:${startLine}`);
  return (
    <li>
      <a class="row relation" href={symbolHref(id, site)} title={place}>
        <Badge kind={kind} />
        <span class="clip">{name}</span>
        {confidence && (
          <span class={`confidence ${confidence}`} title={MEANINGS[confidence]}>
            {confidence}
          </span>
        )}
        <span class="place">
          <bdi>
            {[ownerOf(relation), kind === "file" ? place : pathEnd(place)].filter(Boolean).join(" · ")}
            {sites > 1 && ` ×${number(sites)}`}
          </bdi>
        </span>
      </a>
    </li>
  );
}
