// Keeps the settings in the address with the model that they were set for.

import { page } from "../page/page.ts";
import type { Version } from "./history.ts";

/** Says in the address whose settings it holds. After Back, they may be those of an earlier model. */
const OWNER = "of";

/** The settings in the address, as a link to the model should carry them. */
export function settingsNow(): URLSearchParams {
  const query = page.host.query();
  query.delete(OWNER);
  return query;
}

export function setSettings(query: URLSearchParams, version: Version): void {
  query.delete(OWNER);
  if (query.toString()) query.set(OWNER, version.model);
  page.host.setQuery(query);
}

/** Keep the address's settings if they may be this model's, and otherwise give the model back its own discount. */
export function restoreSettings(version: Version): void {
  const owner = page.host.query().get(OWNER);
  const query = owner && owner !== version.model ? new URLSearchParams() : settingsNow();
  if (version.gamma && !query.has("gamma")) query.set("gamma", version.gamma);
  setSettings(query, version);
}
