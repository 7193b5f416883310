// Asks the server, and shows what went wrong when it refuses.

import { byId } from "./dom.js";

class Refusal extends Error {}

async function ask(address, options) {
  let response, answer;
  try {
    response = await fetch(`api/${address}`, options);
    answer = await response.json();
  } catch {
    throw new Refusal("The server does not answer. Is hexhaust serve still running?");
  }
  if (!response.ok) throw new Refusal(answer.error);
  return answer;
}

/** Empty parameters are left out. */
export function get(route, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return ask(`${route}?${query}`);
}

export const post = (route, question) =>
  ask(route, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(question) });

export function dismissTrouble() {
  byId("trouble").hidden = true;
}

/** Runs the work, and tells whether the server agreed to all of it. */
export async function attempt(work) {
  try {
    await work();
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    byId("trouble-text").textContent = error.message;
    byId("trouble").hidden = false;
    return false;
  }
}

/** Runs jobs one after another, so that quick clicks are neither lost nor mixed up. */
export function inOrder(section) {
  let last = Promise.resolve();
  let waiting = 0;
  return (job) => {
    section.ariaBusy = ++waiting > 0;
    const done = last.then(() => attempt(job)).finally(() => (section.ariaBusy = --waiting > 0));
    last = done.catch(reportError);
    return last;
  };
}
