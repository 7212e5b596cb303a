// Calls to the HTTP API. A failure is thrown with a message for the teacher, and the status.

import { _ } from "./words.js";

function signedOut() {
  const then = location.pathname + location.search + location.hash;
  const remedy = Object.assign(document.createElement("a"), { href: `/sign-in?${new URLSearchParams({ then })}`, textContent: _("Sign in") });
  return Object.assign(new Error(_("You are signed out. Reload the page and sign in: what you typed is kept.")), { remedy });
}

// The API's own messages are in English on every page.
function failure({ status }, { error }) {
  if (status === 401) return signedOut();
  return error?.message
    ? Object.assign(new Error(error.message), { lang: "en" })
    : new Error(_("The server answered %(status)s. Try again.", { status }));
}

// Another tab may have switched spaces, so each call names the space that this page shows.
export async function request(url, options = {}, ifUnreachable = _("Redraft cannot be reached. What you typed is still here: try again once it runs.")) {
  const headers = { ...options.headers, "Redraft-Space": document.body.dataset.space };
  const response = await fetch(url, { ...options, headers }).catch(() => {
    throw new Error(ifUnreachable);
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  throw Object.assign(failure(response, body), { status: response.status, reason: body.error?.reason });
}

// A form's data is sent as it is, and anything else as JSON.
export async function post(url, body, headers = {}, ifUnreachable = undefined) {
  const sent = body instanceof FormData ? { headers, body } : { headers: { "Content-Type": "application/json", ...headers }, body: JSON.stringify(body) };
  return (await request(url, { method: "POST", ...sent }, ifUnreachable)).json();
}

export function postFile(url, file, ifUnreachable = undefined) {
  const body = new FormData();
  body.append("file", file);
  return post(url, body, {}, ifUnreachable);
}

export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

const keys = new Map();

// The same body gives the same job: for as long as this page is open, and after a reload if no answer came.
export async function postOnce(url, body) {
  const name = `unanswered ${url} ${JSON.stringify(body)}`;
  const key = keys.get(name) ?? sessionStorage.getItem(name) ?? newKey();
  keys.set(name, key);
  sessionStorage.setItem(name, key);
  const job = await post(url, body, { "Idempotency-Key": key });
  sessionStorage.removeItem(name);
  return job;
}

export const pageOf = (job) => `/jobs/${encodeURIComponent(job.job_id)}`;
