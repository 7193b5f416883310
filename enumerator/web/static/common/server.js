// Asks the server.

import { pause } from "./dom.js";

const STILL_WORKING = 202;
const BAD_REQUEST = 400;
const MILLISECONDS_BETWEEN_POLLS = 400;

export const DAMAGED_LINK = "This link is damaged: it may have been cut short. Ask for it again.";

export class Refusal extends Error {
  constructor(message, mayPass = false) {
    super(message);
    this.mayPass = mayPass;
  }
}

/** While the server is at work on the answer, `onProgress` hears how far it has come. */
async function ask(address, { onProgress, ...options }) {
  let response, answer;
  try {
    response = await fetch(`api/${address}`, options);
    answer = await response.json();
  } catch {
    options.signal?.throwIfAborted();
    throw new Refusal("The server does not answer. Nothing is lost.", true);
  }
  if (!response.ok) throw new Refusal(answer.error, response.status !== BAD_REQUEST);
  if (response.status !== STILL_WORKING) return answer;
  onProgress?.(answer.progress);
  await pause(MILLISECONDS_BETWEEN_POLLS);
  return ask(address, { onProgress, ...options });
}

/** Empty parameters are left out. */
export function get(route, parameters = {}, options = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return ask(`${route}?${query}`, options);
}

export function post(route, question, options = {}) {
  const headers = { "Content-Type": "application/json" };
  return ask(route, { method: "POST", headers, body: JSON.stringify(question), ...options });
}

/** Opens what a link names. If the server finds fault with it, opens `usual` instead and blames the link. */
export async function followLink(open, usual = () => {}, message = DAMAGED_LINK) {
  try {
    await open();
  } catch (error) {
    if (!(error instanceof Refusal) || error.mayPass) throw error;
    await usual();
    throw new Refusal(message);
  }
}
