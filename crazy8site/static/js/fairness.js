// This browser's share of a shuffle, and its check of the deal afterwards. See docs/records.md.
import { $, $$, keep, recall } from "./page.js";
import { sha256 } from "./sha256.js";

const SHARES_KEPT = 200;

export const hasContributedTo = (slug) => recall("shares", []).some((kept) => kept.slug === slug);

/** Fresh randomness for a lobby, kept with the hash that the site showed first. */
export function contributionTo(slug, hash) {
  const shares = recall("shares", []);
  let share = shares.find((kept) => kept.slug === slug);
  if (!share) {
    const bytes = crypto.getRandomValues(new Uint8Array(16));
    share = { slug, hash, contribution: [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("") };
    keep("shares", [share, ...shares].slice(0, SHARES_KEPT));
  }
  return share.contribution;
}

// A form that opens a game at once carries the share with it.
document.addEventListener(
  "submit",
  ({ target }) => {
    const field = $("[name=contribution]", target);
    if (field) field.value ||= contributionTo(field.dataset.slug, field.dataset.hash);
  },
  { capture: true },
);

function verdict({ slug, secret, seed, seat, contributions }) {
  const share = recall("shares", []).find((kept) => kept.slug === slug);
  if (!share) return "absent";
  if (sha256(secret) !== share.hash) return "failed";
  const bySeat = contributions.trim().split(" ");
  const draws = bySeat.map((entry) => sha256(`${seed}:seat:${entry}`));
  if (sha256([secret, ...[...bySeat].sort()].join(":")) !== seed) return "failed";
  if (draws.join() !== [...draws].sort().join()) return "failed";
  if (bySeat.includes(share.contribution)) return "checked";
  // The game may have started before this browser's share arrived, or from another of my browsers.
  return seat === "" ? "absent" : "unused";
}

document.addEventListener("htmx:afterSettle", () => {
  const proof = $("#fairness:not([data-result])");
  if (!proof) return;
  proof.dataset.result = verdict(proof.dataset);
  for (const text of $$("[data-verdict]", proof)) text.hidden = text.dataset.verdict !== proof.dataset.result;
});
