// Keeps a page current. The pages work without this script, and then need reloading.
//
// The page is fetched again from main's data-poll, and each element whose data-version has changed is replaced.
// Polling needs no connection to stay open, so any replica can answer and any proxy will do.

const words = new Intl.RelativeTimeFormat("en", { style: "short" });
const units = [["day", 86400], ["hour", 3600], ["minute", 60]];

function showTimes() {
  for (const time of document.querySelectorAll("time.relative")) {
    const seconds = (Date.parse(time.dateTime) - Date.now()) / 1000;
    const unit = units.find(([, length]) => Math.abs(seconds) >= length);
    const soon = seconds > 5 ? "in under a minute" : "just now";
    time.textContent = unit ? words.format(Math.trunc(seconds / unit[1]), unit[0]) : soon;
  }
}

// Unlike fetch, XMLHttpRequest parses a page without a string passing through a sink that the page's policy closes.
function load(address) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("GET", address);
    request.responseType = "document";
    request.timeout = 20000;
    request.onloadend = () => resolve(request);
    request.send();
  });
}

function replace(stale, fresh) {
  const focused = stale.contains(document.activeElement) ? document.activeElement : null;
  const place = focused?.closest("[id]").id;
  const wasItself = focused?.id === place;
  const opened = [...stale.querySelectorAll("li[id] > div > details[open]")].map((details) => details.closest("li").id);
  stale.replaceWith(fresh);
  for (const id of opened) document.getElementById(id)?.querySelector("details")?.setAttribute("open", "");
  if (focused) {
    const again = document.getElementById(place);
    (wasItself ? again : again?.querySelector("summary"))?.focus({ preventScroll: true });
  }
  if (fresh.dataset.spoken) document.getElementById("spoken").textContent = fresh.dataset.spoken;
}

async function refresh(address) {
  const request = await load(address);
  if (request.responseURL && new URL(request.responseURL).pathname === "/console/sign-in") return location.reload();
  document.getElementById("offline").hidden = request.status === 200;
  if (request.status !== 200) return;
  document.title = request.response.title;
  for (const stale of document.querySelectorAll("[data-version]")) {
    const fresh = request.response.getElementById(stale.id);
    if (stale.isConnected && fresh && fresh.dataset.version !== stale.dataset.version) replace(stale, fresh);
  }
}

function pause(seconds) {
  return new Promise((resolve) => {
    setTimeout(resolve, 1000 * (document.hidden ? 15 : seconds));
    document.onvisibilitychange = resolve;
  });
}

for (;;) {
  showTimes();
  const { poll, every } = document.querySelector("main").dataset;
  await pause(Number(every ?? 30));
  if (poll) await refresh(poll);
}
