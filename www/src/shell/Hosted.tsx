import { KeyRound, Upload } from "lucide-preact";
import type { TargetedEvent } from "preact";
import { useEffect, useState } from "preact/hooks";
import { ago, sentence, size } from "../format";
import { type HostedIndex, hostedName, keepToken, listHosted, needsToken, title, upload } from "../hosted";
import { go, href, route } from "../route";
import { notice, openHosted, opening } from "../session";

/** The server's indexes on the welcome screen. Unlike a drop, its button does send the archive away. */
export function Hosted() {
  const [indexes, setIndexes] = useState<HostedIndex[]>([]);
  const load = async () => setIndexes(await listHosted());
  useEffect(() => {
    load().catch((error) => needsToken.value || complain("Cannot list this server’s indexes", error));
  }, []);
  const signIn = async (event: TargetedEvent<HTMLFormElement>) => {
    event.preventDefault();
    keepToken(String(new FormData(event.currentTarget).get("token")));
    try {
      await load();
      notice.value = undefined;
      if (route.value.project) openHosted(route.value.project);
    } catch (error) {
      complain("Cannot sign in", error);
    }
  };
  return (
    <section class="recents hosted" aria-labelledby="hosted">
      <h2 id="hosted" class="heading">
        On this server
      </h2>
      {needsToken.value ? (
        <form onSubmit={signIn}>
          <input type="password" name="token" aria-label="Token" placeholder="Token" required pattern="\s*[!-~]+\s*" />
          <button type="submit" class="button">
            <KeyRound /> Sign in
          </button>
        </form>
      ) : (
        <label class="button">
          <Upload /> Upload an archive
          <input type="file" class="unseen" onChange={send} />
        </label>
      )}
      {indexes.length > 0 && (
        <ul>
          {indexes.map(({ id, snapshotBytes, stored }) => (
            <li key={id}>
              <a href={href({ project: hostedName(id) })}>
                <strong>{title(hostedName(id))}</strong>
                <span>{size(snapshotBytes)}</span>
                <time>{ago(Date.parse(stored))}</time>
              </a>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

async function send({ currentTarget: input }: TargetedEvent<HTMLInputElement>) {
  const archive = input.files?.[0];
  if (!archive) return;
  opening.value = { name: archive.name };
  try {
    const id = await upload(archive).finally(() => {
      opening.value = undefined;
    });
    go({ project: hostedName(id) });
  } catch (error) {
    complain(`Cannot upload ${archive.name}`, error);
  }
}

function complain(what: string, error: unknown) {
  notice.value = { tone: "error", text: `${what}: ${sentence(error)}` };
}
