// What the search view says above its hits, or in place of them.

import type { SearchResult } from "../protocol";
import type { Health } from "../server/health";
import type { Remedy } from "./messages";

export interface Notice {
  text: string;
  problem?: boolean;
  remedies?: Partial<Record<Remedy, string>>;
}

export interface Situation {
  health?: Health;
  result?: SearchResult;
  error?: string;
  asked: boolean;
  filtered: boolean;
  hits: number;
}

const INVITATION =
  "Search this project's notes and code in your own words. " +
  'You can also use "a phrase", prefix*, AND, OR and NOT.';

export function noticesFor(situation: Situation): Notice[] {
  const { health } = situation;
  if (!health) {
    return [];
  }
  const text = health.detail;
  switch (health.state) {
    case "starting":
      return [{ text }];
    case "missing":
      return [{ text, remedies: { installServer: "Install Server" } }];
    case "stopped":
      return [{ text, problem: true, remedies: { restartServer: "Restart", showLog: "Show Log" } }];
    case "failed":
      return [{ text, problem: true, remedies: { rebuildIndex: "Reindex" } }];
    case "indexing":
      return [{ text }];
    case "ready":
      return situation.asked ? aboutAnswer(situation) : [{ text: INVITATION }, { text }];
  }
}

function aboutAnswer({ result, error, filtered, hits }: Situation): Notice[] {
  if (error) {
    return [{ text: error, problem: true }];
  }
  if (!result) {
    return [];
  }
  const corrections = result.corrections.map(({ from, to }) => `Showing “${to}” for “${from}”.`);
  const notices: Notice[] = [...corrections, ...result.notices].map((text) => ({ text }));
  if (hits === 0) {
    notices.push({
      text: filtered ? "Nothing matches with these filters." : "Nothing matches. Try other words.",
      remedies: { whyMissing: "Why Is a Note Missing?" },
    });
  }
  return notices;
}
