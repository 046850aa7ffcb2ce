// The page works without this script. It adds local times and the live refresh.
"use strict";

const clock = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

function localize(root) {
  for (const time of root.querySelectorAll("time")) {
    time.title = time.textContent;
    time.textContent = clock.format(new Date(time.dateTime));
  }
}

// Each live region, with the HTML that the server last sent for it. The form is
// in none of them, so a refresh never touches what is being typed.
const regions = new Map([...document.querySelectorAll("[data-live]")].map((region) => [region, region.innerHTML]));

function update(fresh) {
  const focused = document.activeElement;
  for (const [region, html] of regions) {
    const next = fresh.getElementById(region.id);
    if (next && next.innerHTML !== html) {
      regions.set(region, next.innerHTML);
      region.replaceChildren(...next.childNodes);
      localize(region);
    }
  }
  if (!focused.isConnected) document.getElementById(focused.id)?.focus({ preventScroll: true });
  document.title = fresh.title;

  const buttons = document.querySelector("#answer fieldset");
  if (buttons && !buttons.disabled && !fresh.getElementById("answer")) {
    buttons.disabled = true;
    document.getElementById("state").scrollIntoView({ block: "nearest" });
  }
}

let timer, busy;

async function refresh() {
  if (busy) return;
  busy = true;
  clearTimeout(timer);
  const address = new URL(document.querySelector("[data-refresh]")?.dataset.refresh ?? location.href, location.href);
  address.searchParams.set("live", "1");
  const html = await fetch(address, { signal: AbortSignal.timeout(15000) })
    .then((response) => (response.ok ? response.text() : null))
    .catch(() => null);
  document.getElementById("stale").hidden = html !== null;
  if (html !== null) update(new DOMParser().parseFromString(html, "text/html"));
  timer = setTimeout(refresh, document.hidden ? 10000 : 2000);
  busy = false;
}

localize(document);
if (regions.size > 0) {
  timer = setTimeout(refresh, 2000);
  document.addEventListener("visibilitychange", refresh);
}
